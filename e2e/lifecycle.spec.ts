import { test as base, expect } from './fixtures/app.ts'
import { audit } from './fixtures/audit.ts'
import { startGitHub } from './fixtures/github.ts'
import { hang, mcp, write } from './fixtures/model.ts'
import { planned, stageScripts } from './fixtures/stages.ts'

const test = base.extend<{ github: Awaited<ReturnType<typeof startGitHub>> }>({
  async github({ sandbox }, provide) {
    const github = await startGitHub()
    Object.assign(sandbox.env, github.env)
    await provide(github)
    github.stop()
  },
})

/** It reads `forge.page` each time, so it outlives a restart. */
function windowOf(forge) {
  const region = (name) => forge.page.getByRole('region', { name })
  const dialog = () => forge.page.getByRole('dialog')
  const press = (name, scope = forge.page) => scope.getByRole('button', { name }).click()
  return {
    region,
    dialog,
    press,
    tab: (name) => press(name, forge.page.getByRole('group', { name: 'Feature views' })),
    go: (name) => press(name, forge.page.getByRole('navigation')),
    sees: (text) => expect(forge.page.getByText(text).first()).toBeVisible(),
    stages: () => forge.page.getByRole('list', { name: 'Stages' }),
    document: () => forge.page.getByRole('article', { name: 'Plan', exact: true }),
    async submit(name) {
      await press(name, dialog())
      await expect(dialog()).toBeHidden()
    },
  }
}

// `github` comes first, so that the app starts with its variables.
test('a sentence becomes a merged pull request, across a crash', async ({
  github,
  forge,
  model,
  sandbox,
}) => {
  const { region, dialog, press, tab, go, sees, stages, document, submit } = windowOf(forge)
  const shop = await forge.addProject()
  const remote = github.host(shop.repository, sandbox.env)
  const settings = { landing: 'pull_request', requireCi: true }
  await forge.call('project.update', { projectId: shop.id, settings })
  const script = stageScripts(model)
  const [researching, building] = [hang(), hang()]
  script.analyze(mcp('add_artifact', { name: 'Refund API', summary: 'Endpoints', content: 'POST /refunds' }))
  script.requirements('Refund an order')
  script.requirements('Refund an order, with a receipt')
  model.scriptFor('This stage: Research', researching)
  script.research()
  script.plan([planned('Model'), planned('Ledger'), planned('Button', [1, 2])])
  for (const name of ['Model', 'Ledger']) model.scriptFor(`: ${name}`, write(name, `${name}\n`))
  model.scriptFor(': Screen', building, write('Screen', 'Screen\n'))
  const request = 'Add refunds, so that support can return a payment.'

  await test.step('a sentence is enough', async () => {
    await go('Features')
    await press('New feature')
    await dialog().getByLabel('Request').fill(request)
    await expect(dialog().getByLabel('Name')).toHaveValue('Refunds')
    await dialog().getByLabel('Key').fill('ORDER.refunds')
    await press('Gates and options')
    await expect(dialog().getByLabel('On approval')).toHaveValue('pull_request')
    await submit('Start')
    await expect(region('Request')).toContainText(request)
  })

  await test.step('the requirements are rejected, then edited and approved from the inbox', async () => {
    await press('Read the requirements')
    await forge.page.getByRole('textbox', { name: 'Comment' }).fill('Send a receipt too')
    await press('Request changes')
    await expect(document().locator('ins')).toContainText('with a receipt')
    expect(model.requests.at(-1).text).toContain('Send a receipt too')
    await go('Inbox')
    await press('Read the requirements')
    await press(/^Edit$/)
    await dialog().getByLabel('Requirement 1', { exact: true }).fill('Refund any order, with a receipt')
    await submit('Save as a new revision')
    await press('Approve revision 3')
  })

  await test.step('a stage is resumed after the app is killed', async () => {
    await researching.reached
    await forge.kill()
    await forge.relaunch()
    await go('Features')
    await forge.page.getByText('ORDER.refunds').first().click()
    await press('Resume')
    await press('Read the plan')
    await expect(stages()).toContainText('You approved r3')
  })

  await test.step('the plan is edited, and its tasks land on the branch', async () => {
    await forge.page.getByRole('button', { name: 'Edit', exact: true }).last().click()
    await dialog().getByLabel('Title').last().fill('Screen')
    await audit(dialog())
    await submit('Save as a new revision')
    await press('Approve revision 2')
    await building.reached
    await expect(stages()).toContainText('2 of 3 landed')
    await tab('Conversation')
    await sees('You wrote revision 2 of the plan')
    await tab('Requirements')
    await sees('Locked since Planning')
    await tab('Artifacts')
    for (const name of ['One choice.', 'Refund API'])
      await forge.page.locator('summary', { hasText: name }).click()
    for (const text of ['Floats', 'POST /refunds']) await sees(text)
    await go('Board')
    await expect(region('Working')).toContainText('Lands on feat/refunds')
    building.release()
  })

  const refresh = () => forge.call('github.refresh', { taskId: 1 })
  await test.step('the review opens a pull request, and red CI is fixed', async () => {
    await go('Inbox')
    await press('Review the changes')
    await expect(region('Requirements')).toContainText('with a receipt')
    await sees('Ledger')
    await press('Approve and open PR')
    await expect.poll(() => github.pulls.length).toBe(1)
    const red = github.head(1)
    model.scriptFor('Ledger is out by a cent', write('Ledger', 'Balanced\n'))
    github.setCi(red, 'failure', { log: 'Ledger is out by a cent' })
    await refresh()
    await expect.poll(() => github.head(1)).not.toBe(red)
    github.setCi(github.head(1), 'success')
    await refresh()
    await expect(region('Your reviews')).toContainText('STALE')
    await press('Review it')
    await press('Approve for the PR')
    await press(/^Merge [0-9a-f]{7}/)
  })

  await test.step('the merge makes the feature active', async () => {
    await press(/^Feature$/)
    await expect(stages().locator('[aria-current]')).toContainText('Maintain')
    await expect(forge.page.getByRole('article', { name: 'Refunds' })).toContainText('Active')
    expect(remote.git('ls-tree', '--name-only', 'main')).toBe('Ledger\nModel\nREADME.md\nScreen')
    expect(remote.git('show', 'main:Ledger')).toBe('Balanced')
    expect(github.pulls).toMatchObject([{ head: 'feat/refunds', state: 'closed' }])
    await press('New iteration')
    await dialog().getByLabel('Request').fill('Partial refunds')
    await submit('Start')
    await expect(forge.page.getByLabel('Iteration', { exact: true })).toContainText(
      '2. Partial refunds1. Refunds',
    )
  })
})

test.describe('with no agent installed', () => {
  test.use({ agents: [] })

  test('the sample builds its feature, while one from the CLI waits for it', async ({ forge }) => {
    const { region, dialog, press, go, sees, stages, submit } = windowOf(forge)
    await press('Try the sample project')
    await go('Features')
    await press('New feature')
    await press('Use it')
    await dialog().getByLabel('Key').fill('SHOP.shipping')
    await submit('Start')

    const [{ path }] = (await forge.call('overview')).projects
    const next = ['feature', 'new', 'Add gift wrap', '--after', 'SHOP.shipping', '--project', path, '--json']
    const waiting = JSON.parse((await forge.cli(...next)).stdout)
    expect(waiting).toMatchObject({ title: 'Gift wrap', slug: 'gift-wrap', lifecycle: 'blocked' })
    await forge.page.getByText(waiting.key).first().click()
    await sees('Blocked. It starts after the landing of Shipping costs')
    await forge.page.getByRole('article').getByRole('button', { name: 'Shipping costs' }).click()

    for (const name of ['requirements', 'plan']) {
      await press(`Read the ${name}`)
      await press('Approve revision 1')
    }
    await press('Review the changes')
    await press('Approve and land')
    await press(/^Feature$/)
    await expect(stages()).toContainText(/2 of 2 landed.*Landed [0-9a-f]{7}/)
    await forge.page.getByText(waiting.key).first().click()
    await expect(region('Decision')).toContainText('No result was handed in')
    expect((await forge.cli('task', 'log', String(waiting.number), '--project', path)).stdout).toContain(
      'not in my script',
    )

    await press('More actions', forge.page.getByRole('group', { name: 'This iteration' }))
    await forge.page.getByRole('menuitem', { name: 'Cancel the iteration' }).click()
    await submit('End the iteration')
    await sees('This iteration was cancelled')
    await press('Build this feature')
    await expect(dialog().getByLabel('Request')).toHaveValue('Add gift wrap')
  })

  test('a pasted plan becomes cards', async ({ forge }) => {
    const { dialog, press, go, submit } = windowOf(forge)
    const { id: projectId } = await forge.addProject()
    await go('Features')
    await press('Tree actions')
    await forge.page.getByRole('menuitem', { name: 'Split a plan into tasks' }).click()
    const plan =
      'Use cents.\n\n- [x] Spike\n- [ ] Model\n  - Done when: it saves\n- [ ] Ledger\n- [ ] Button (after Model)'
    await dialog().getByLabel('Plan').fill(plan)
    await press('Review 3 tasks')
    await press('Remove', dialog().getByRole('listitem', { name: 'Task 2' }))
    await submit(/^Create$/)
    expect(await forge.call('task.list', { projectId })).toMatchObject([
      { title: 'Model', criteria: ['it saves'], goal: expect.stringContaining('Use cents.'), status: 'todo' },
      { title: 'Button', after: [1] },
    ])
  })
})
