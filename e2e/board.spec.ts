import type { Page } from '@playwright/test'
import { expect, test } from './fixtures/app.ts'
import { card, carry, column } from './fixtures/board.ts'
import { button } from './fixtures/controls.ts'
import { hang, say, write } from './fixtures/model.ts'

const numbersIn = (page: Page, name) => () =>
  column(page, name)
    .locator('[data-task]')
    .evaluateAll((cards) => cards.map((each) => Number(each.dataset.task)))

test('a task is written, dragged to an agent, stopped, resumed and brought to review', async ({
  forge,
  model,
}) => {
  const { page } = forge
  const { id: projectId } = await forge.addProject()
  const thinking = hang()
  model.script(write('cart.txt', 'cart\n'), thinking)

  await expect(page.getByText('No tasks yet')).toBeVisible()
  await page.keyboard.press('c')
  const prompt = page.getByRole('textbox', { name: 'Prompt' })
  await prompt.fill('Add a <b>cart</b>\nKeep it')
  await page
    .locator('input[type=file]')
    .setInputFiles({ name: 'notes.txt', mimeType: 'text/plain', buffer: Buffer.from('n') })
  await page.keyboard.press('Escape')
  await page.getByRole('button', { name: 'New task' }).click()
  await expect(prompt).toBeFocused()
  await page.keyboard.type(' small.')
  await expect(prompt).toHaveValue('Add a <b>cart</b>\nKeep it small.')
  await page.getByRole('button', { name: 'Criteria and options' }).click()
  await page.getByLabel('Acceptance criteria').fill('It holds items\n\nIt can be emptied')
  await button(page, 'Create').click()
  await expect(column(page, 'To do')).toContainText('Add a <b>cart</b>')
  const { id: taskId } = await forge.call('task.show', { projectId, number: 1 })
  expect(await forge.call('task.get', { taskId })).toMatchObject({
    goal: 'Keep it small.',
    criteria: [{ text: 'It holds items' }, { text: 'It can be emptied' }],
    attachments: [{ name: 'notes.txt' }],
  })

  await page.keyboard.press('c')
  await expect(prompt).toHaveValue('')
  await prompt.fill('Add a checkout')
  await page.getByRole('button', { name: 'Criteria and options' }).click()
  await page.getByLabel('Waits for').fill('cart')
  await page.getByRole('dialog').getByRole('button', { name: '#1 Add a' }).click()
  await prompt.press('ControlOrMeta+Enter')
  await expect(column(page, 'Queued')).toContainText('Waits for #1')

  await carry(page, 1, column(page, 'Done'))
  await expect(column(page, 'Done')).toContainText('A task is done when you approve its work')
  await page.mouse.up()
  await expect(page.getByRole('status')).toContainText('#1 stays where it is')

  await carry(page, 1, column(page, 'Working'))
  await expect(column(page, 'Working')).toContainText('Drop to start with Claude')
  expect(await forge.call('task.show', { projectId, number: 1 })).toMatchObject({ status: 'todo' })
  await page.mouse.up()
  await thinking.reached
  await expect(page.getByRole('navigation', { name: 'Forge' })).toContainText('1 of 6 agents')

  await card(page, 1).click({ button: 'right' })
  await page.getByRole('menuitem', { name: 'Stop' }).click()
  await expect(card(page, 1)).toContainText('Stopped')
  model.script(say('The cart is there.'))
  await card(page, 1).getByRole('button', { name: 'Resume' }).click()
  await expect(column(page, 'Review')).toContainText('No checks')
  await expect(card(page, 1)).toContainText('1 file')

  await page.getByRole('button', { name: 'Graph' }).click()
  await expect(card(page, 2)).toContainText('Queued')
  expect((await card(page, 1).boundingBox()).x).toBeLessThan((await card(page, 2).boundingBox()).x)
})

test('a long board is ordered, filtered, edited and cancelled from, by keyboard and mouse', async ({
  forge,
}) => {
  const { page } = forge
  const { id: projectId } = await forge.addProject()
  await Promise.all(
    Array.from({ length: 120 }, (_, index) =>
      forge.call('task.create', { projectId, title: `Chore ${index + 1}`, mode: 'manual' }),
    ),
  )
  await expect(column(page, 'To do').getByRole('heading', { level: 2 })).toContainText('120')
  const todo = numbersIn(page, 'To do')
  const top = async () => (await todo()).slice(0, 3)
  const savedTop = async () => {
    const { ids, cards } = await forge.call('board', { projectId })
    return ids.todo.slice(0, 3).map((id) => cards.find((each) => each.id === id).number)
  }
  const [a, b, c] = await top()
  expect((await todo()).length).toBeLessThan(40)

  await carry(page, c, card(page, a))
  await page.mouse.up()
  await expect.poll(top).toEqual([c, a, b])
  expect(await savedTop()).toEqual([c, a, b])

  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key)
  }
  await card(page, c).focus()
  await press('Space', 'ArrowDown', 'ArrowDown')
  await expect(page.getByText('To do, place 3 of 120.')).toBeAttached()
  await press('Space')
  await expect.poll(top).toEqual([a, b, c])
  expect(await savedTop()).toEqual([a, b, c])
  await expect(card(page, c)).toBeFocused()

  await card(page, c).hover()
  await page.mouse.down()
  const box = await column(page, 'To do').boundingBox()
  await page.mouse.move(box.x + 40, box.y + box.height - 8, { steps: 4 })
  await expect(card(page, a), 'a card held at the edge scrolls the column').toBeHidden()
  await press('Escape')
  await page.mouse.up()

  await press('.')
  await expect(page.getByRole('menu')).toBeVisible()
  await press('Escape')
  await expect(card(page, c)).toBeFocused()

  await press('End')
  await expect(card(page, 121 - a)).toBeInViewport()
  await press('Home')
  await expect(card(page, a)).toBeFocused()
  await press('Space', 'ArrowRight', 'Escape', 'ArrowDown')
  await expect(card(page, b)).toBeFocused()
  await press('Space', 'ArrowRight', 'ArrowRight')
  await expect(column(page, 'Working')).toContainText('Drop to start by hand')
  await press('Space')
  await expect.poll(numbersIn(page, 'Working')).toEqual([b])
  await expect(card(page, b)).toBeFocused()

  await press('/')
  await page.keyboard.type('chore 77')
  await expect.poll(todo).toEqual([77])
  await press('Enter', '.')
  await page.getByRole('menuitem', { name: 'Edit' }).click()
  await expect(page.getByRole('textbox', { name: 'Prompt' })).toBeFocused()
  await page.getByRole('textbox', { name: 'Prompt' }).fill('Chore 77, renamed')
  await press('ControlOrMeta+Enter')
  await expect(card(page, 77)).toContainText('renamed')

  const cancel = async () => {
    await card(page, 77).click({ button: 'right' })
    await page.getByRole('menuitem', { name: 'Cancel task' }).click()
    await expect(page.getByText('No task matches')).toBeVisible()
  }
  await cancel()
  await page.getByRole('button', { name: 'Undo' }).click()
  await cancel()
  await page.getByRole('button', { name: 'Cancelled' }).click()
  await card(page, 77).getByRole('button', { name: 'Restore' }).click()
  await button(page, 'List').click()
  await card(page, 77).press('Enter')
  await expect(page.getByRole('textbox', { name: 'Filter' })).toBeHidden()
  await expect(page.getByRole('main')).toContainText('Chore 77, renamed')
})
