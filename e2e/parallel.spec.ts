import { execaSync } from 'execa'
import { expect, test } from './fixtures/app.ts'
import { hang, run, say, write } from './fixtures/model.ts'

/** Whatever `calls` names must be a file, and no file may keep a conflict marker. */
const TEST =
  'for name in $(cat calls); do test -f "$name" || { echo "$name is missing"; exit 1; }; done; ! grep -q "^<<<" title'

test('eight tasks run at once, and only commits that pass reach main', async ({ forge, model, sandbox }) => {
  const checks = [{ name: 'test', command: TEST, timeLimitSeconds: 60, required: true, paths: [] }]
  const allowRules = [{ kind: 'command', pattern: 'mv' }]
  const shop = await forge.addProject(
    { calls: '', old: 'old\n', title: 'Shop\n', notes: 'Notes\n', '.gitignore': '.env\n' },
    { checks, allowRules },
  )
  await forge.call('settings.update', { maxAgents: 8 })
  const own = { notes: 'Staged\n', draft: 'Untracked\n', '.env': 'KEY=1\n' }
  shop.write(own)
  shop.git('add', 'notes')
  const status = shop.git('status', '--porcelain')

  const gates = []
  async function start(title, steps, after = []) {
    if (after.length === 0) gates.push(hang())
    model.scriptFor(`: ${title}\n`, ...(after.length === 0 ? gates.slice(-1) : []), ...steps)
    return (await forge.call('task.create', { projectId: shop.id, title, after, start: true })).id
  }
  const top = await start('Top', [write('top', 'top\n')])
  const left = await start('Left', [run('mv top left')], [1])
  const right = await start('Right', [write('right', 'right\n')], [1])
  const bottom = await start('Bottom', [run('mv left bottom && mv right both')], [2, 3])
  const red = await start('Red title', [write('title', 'Red shop\n')])
  const big = await start('Big title', [
    write('title', 'Big shop\n'),
    say('Done.'),
    write('title', 'Big red shop\n'),
  ])
  const rename = await start('Rename', [run('mv old new')])
  const caller = await start('Caller', [write('calls', 'old\n'), say('Done.'), write('calls', 'new\n')])
  await Promise.all(gates.map((gate) => gate.reached))
  expect((await forge.call('overview')).runningAgents).toBe(5)
  for (const gate of gates) gate.release()

  const reaches = (taskId, wanted) => forge.call('task.wait', { taskId, status: wanted })
  const approve = async (taskId) =>
    forge.call('review.approve', { taskId, commit: (await reaches(taskId, 'review')).candidate })
  for (const taskId of [top, red, big, rename, caller]) await reaches(taskId, 'review')
  await expect(forge.page.locator('[data-task="6"]')).toContainText('Conflicts with #5')
  for (const taskId of [top, red, big, rename, caller, left, right]) await approve(taskId)

  // Each of these was approved, could not land as it was, and is back with a new revision.
  for (const taskId of [big, caller]) {
    await expect
      .poll(async () => (await forge.call('cards', { ids: [taskId] }))[0], { timeout: 120_000 })
      .toMatchObject({ status: 'review', changedSinceReview: true })
    await approve(taskId)
  }
  await approve(bottom)
  for (const taskId of [big, caller, bottom]) await reaches(taskId, 'done')

  expect(shop.git('ls-tree', '--name-only', 'main').split('\n')).toEqual([
    '.gitignore',
    'both',
    'bottom',
    'calls',
    'new',
    'notes',
    'title',
  ])
  expect([shop.read('title'), shop.read('calls')]).toEqual(['Big red shop\n', 'new\n'])
  expect(Object.keys(own).map(shop.read)).toEqual(Object.values(own))
  expect(shop.git('status', '--porcelain')).toBe(status)
  const commits = shop.git('rev-list', 'main').split('\n')
  expect(commits).toHaveLength(9)
  const script = `git clone -q "$0" copy && cd copy && for commit; do git checkout -q $commit && (${TEST}) && echo $commit; done`
  const passing = execaSync('sh', ['-c', script, shop.path, ...commits], {
    cwd: sandbox.root,
    env: sandbox.env,
    extendEnv: false,
  })
  expect(passing.stdout.split('\n')).toEqual(commits)
})
