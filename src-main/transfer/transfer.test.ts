import { existsSync, mkdtempSync, readdirSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { exportedText } from '#shared/export.ts'
import { openWorkspace } from '../../e2e/fixtures/workspace.ts'
import { readTable } from './table.ts'

const CLEAN = 'Title,Description,Status\nFix VAT,"Round once,\nnot twice",Open\nOld banner,,Done\n'

test.each([
  [
    'semicolons',
    'sep=;\nTitle;Description;Status\nFix VAT;"Round once,\nnot twice";Open\nOld banner;;Done\n',
  ],
  [
    'tabs and CRLF',
    'Title\tDescription\tStatus\r\nFix VAT\t"Round once,\r\nnot twice"\tOpen\r\nOld banner\t\tDone',
  ],
  [
    'a title above the header, and empty rows',
    `Tasks\nExported, by hand\n,,\n${CLEAN.replace('\nOld', '\n,,\n\nOld')}`,
  ],
  [
    'other letter cases and spaces',
    CLEAN.replace('Title,Description,Status', ' SUMMARY ,description,state').replace('Done', 'CLOSED '),
  ],
  ['a repeated header', CLEAN.replace('\nOld', '\nTitle,Description,Status\nOld')],
])('a table with %s reads like a clean one', async (_name, text) => {
  const { tasks } = await readTable(text)
  expect(tasks).toEqual((await readTable(CLEAN)).tasks)
  expect(tasks).toMatchObject([
    { title: 'Fix VAT', goal: 'Round once,\nnot twice', closed: false },
    { title: 'Old banner', closed: true },
  ])
})

test.each([
  ['Who,When\nMe,Now', 'No column holds the titles'],
  ['Title,Status\nFix VAT, then ship,Open', 'Row 2 has more cells than the header'],
  ['Title,Status\nOne,Open\n"Two,Open\nThree,Open', 'Row 3 has a quotation mark'],
])('%j is refused with its cause', async (text, cause) => {
  await expect(readTable(text)).rejects.toThrow(cause)
})

test.each([249, 250, 251, 700])(
  'a table of %i rows is read whole, and a fault at its end is placed',
  async (count) => {
    const titles = Array.from({ length: count }, (_, at) => `Task ${at}`)
    const text = `Title,Description\n${titles.map((title, at) => `${title},${at % 7 ? 'One' : '"One,\ntwo"'}\n`).join('')}`
    expect((await readTable(text)).tasks.map(({ title }) => title)).toEqual(titles)
    await expect(readTable(`${text}"Last,`)).rejects.toThrow(`Row ${count + 2} has a quotation mark`)
  },
)

async function exported(call, projectId, format) {
  const pieces = exportedText((afterNumber) => call('export.tasks', { projectId, format, afterNumber }))
  return (await Array.fromAsync(pieces)).join('')
}

async function setUp() {
  const workspace = await openWorkspace()
  const { call } = workspace
  const shop = await workspace.addProject()
  async function bringIn(text, name = '', projectId = shop.projectId) {
    const { previewId, tasks } = await call('import.preview', {
      projectId,
      source: { kind: 'text', name, text },
    })
    return call('import.apply', {
      previewId,
      rows: tasks.flatMap(({ closed, exists }, row) => (closed || exists !== null ? [] : row)),
    })
  }
  return {
    ...workspace,
    shop,
    bringIn,
    list: (projectId = shop.projectId) => call('task.list', { projectId }),
  }
}

test("Jira's columns bring criteria and blockers, and a second import adds only what is new", async () => {
  const { bringIn, list } = await setUp()
  const header =
    'Summary,Issue key,Issue id,Status,Status Category,Custom field (Acceptance Criteria),Inward issue link (Blocks),Inward issue link (Blocks)\n'
  const rows =
    'Refunds,SHOP-1,11,Ready,To Do,"* Whole\n* Partial",SHOP-2,SHOP-3\nLedger,SHOP-2,12,Ready,To Do,,SHOP-1,\nModel,SHOP-3,13,Shipped,Done,,,\n'
  expect(await bringIn(header + rows, 'Jira.csv')).toBe(2)
  expect(
    await bringIn(
      `${header}${rows.replace('Refunds', 'Renamed')}Ledger,SHOP-4,14,Ready,To Do,,,\n`,
      'Jira.csv',
    ),
  ).toBe(1)
  expect(await list()).toMatchObject([
    { title: 'Refunds', criteria: ['Whole', 'Partial'], after: [2] },
    { title: 'Ledger', after: [] },
    { title: 'Ledger' },
  ])
})

test('pasted lines and a Markdown list are tasks, once', async () => {
  const { bringIn, list } = await setUp()
  expect(await bringIn('Fix VAT, then ship\r\n\r\nAdd search\nadd  search')).toBe(2)
  expect(await bringIn('# Week\n- [ ] Add search\n- [x] Old\n- [x] Gift cards\n- [ ] Gift cards')).toBe(1)
  expect((await list()).map(({ title }) => title)).toEqual(['Fix VAT, then ship', 'Add search', 'Gift cards'])
})

test('files as people write them give the tasks that they mean', async () => {
  const { call, shop } = await setUp()
  async function read(text, name = '') {
    const source = { kind: 'text', name, text }
    const { tasks } = await call('import.preview', { projectId: shop.projectId, source })
    return tasks.map(({ title, closed }) => (closed ? `${title} (closed)` : title)).join('; ')
  }
  const table = '# Week\n\n| Task | Owner |\n| --- | :-- |\n| Fix VAT | Me |\n| Search | You |\n'
  for (const [text, name] of [
    ['Summary,Issue Type,Resolution\nFix VAT,Bug,\nSearch,Task,Done', 'a.csv'],
    ['Task,% Done\nFix VAT,0%\nSearch,50%', 'a.csv'],
    ['Task #,Task,Notes\n1,Fix VAT,\n2,Search,', 'a.csv'],
    [table, ''],
    [table, 'a.md'],
    ['Fix VAT\n- round once\nSearch\n', ''],
    ['## Fix VAT\n- Round once\n\n## Search\nBy name.\n- [ ] Index', ''],
    ['We have a few things\nleft to do,\nnamely:\n- Fix VAT\n- Search', ''],
  ])
    expect.soft(await read(text, name), text).toBe('Fix VAT; Search')
  expect(await read('## Back\n- [ ] Fix VAT\n- [x] Old\n\n## Front\n- [ ] Search')).toBe(
    'Fix VAT; Old (closed); Search',
  )
  expect(await read('Check email, name, phone\nSearch')).toBe('Check email, name, phone; Search')
  expect(await read('Title\tNotes\n"Save" is dead\t"One\n""two"""')).toBe('"Save" is dead')
})

test('a blocker may come from an earlier import, and one that is nowhere is named', async () => {
  const { bringIn, list, call, shop } = await setUp()
  await bringIn('Key,Title\nSHOP-1,Ledger', 'a.csv')
  const text = 'Key,Title,Blocked by\nSHOP-2,Refunds,shop-1 SHOP-9'
  const source = { kind: 'text', name: 'b.csv', text }
  const { notes } = await call('import.preview', { projectId: shop.projectId, source })
  expect(notes.at(-1)).toMatch(/: SHOP-9\.$/)
  await bringIn(text, 'b.csv')
  await bringIn('#,Title,Depends on\n1,Alpha,\n2,Beta,1', 'c.csv')
  expect((await list()).map(({ after }) => after)).toEqual([[], [1], [], [3]])
})

test('an import past a limit adds nothing, and names the cause', async () => {
  const { bringIn, list, call } = await setUp()
  await expect(bringIn('A task\n'.repeat(20_001))).rejects.toThrow('It holds 20,001 tasks')
  await expect(bringIn(`Title,Goal\nShort,\nLong,${'x'.repeat(200_001)}`, 'tasks.csv')).rejects.toThrow(
    /"Long" cannot be a task.\ngoal: /,
  )
  await expect(call('import.apply', { previewId: 'old', rows: [0] })).rejects.toThrow('out of date')
  expect(await list()).toEqual([])
})

test('an export holds no formula, and imports as the same tasks', async () => {
  const { bringIn, list, call, shop, addProject } = await setUp()
  const { projectId } = shop
  await call('task.add', { projectId, title: '=SUM(A1)', goal: '@one\n"two"', criteria: ['Größe', 'b, c'] })
  await call('task.add', { projectId, title: 'Second', after: [1] })
  const csv = await exported(call, projectId, 'csv')
  expect(csv).toContain(`"'=SUM(A1)",todo,"'@one`)
  expect(await bringIn(csv, 'tasks.csv')).toBe(0)

  const other = (await addProject()).projectId
  await bringIn(csv, 'tasks.csv', other)
  const withoutIds = (tasks) => tasks.map((task) => ({ ...task, id: 0 }))
  expect(withoutIds(await list(other))).toEqual(withoutIds(await list()))
  expect(JSON.parse(await exported(call, projectId, 'json'))).toMatchObject([
    { title: '=SUM(A1)' },
    { after: [1] },
  ])
})

test('an export of no page, or of several, is one whole document', async () => {
  const { call, shop, bringIn } = await setUp()
  const titlesIn = async () => [
    JSON.parse(await exported(call, shop.projectId, 'json')).map(({ title }) => title),
    (await readTable(await exported(call, shop.projectId, 'csv'))).tasks.map(({ title }) => title),
  ]
  expect(await titlesIn()).toEqual([[], []])
  const titles = Array.from({ length: 260 }, (_, at) => `Task ${at}`)
  await bringIn(titles.join('\n'))
  expect(await titlesIn()).toEqual([titles, titles])
})

test('a clone gives a folder that can be added, and a failed one leaves nothing', async () => {
  const { call, shop } = await setUp()
  const parent = mkdtempSync(join(tmpdir(), 'clones-'))
  await expect(call('clone.start', { url: `file://${shop.path}-gone`, parent })).rejects.toThrow(
    'could not be cloned',
  )
  await expect(call('clone.start', { url: '--upload-pack=x', parent })).rejects.toThrow('leading dash')
  expect(readdirSync(parent)).toEqual([])
  const path = await call('clone.start', { url: `file://${shop.path}`, parent })
  expect(existsSync(join(path, 'README.md'))).toBe(true)
  await expect(call('clone.start', { url: `file://${shop.path}`, parent })).rejects.toThrow('already there')
})
