import assert from 'node:assert/strict'
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { processesIn } from '../fixtures/app.ts'
import { DIRTY, type Person } from './person.ts'
import type { Victim } from './victim.ts'

const column = (app: Victim, text, ...values) => app.sql(text, ...values).map((row) => Object.values(row)[0])
const lacking = (wanted, found) => wanted.filter((value) => !found.includes(value))
const linesOf = (text) => text.split('\n').filter(Boolean)
const linesIn = (file) => (existsSync(file) ? linesOf(readFileSync(file, 'utf8')) : [])
const statusOf = ({ repository }: Person, ...paths) =>
  linesOf(repository.git('--no-optional-locks', 'status', '--porcelain', '--', ...paths))

const DIRTY_STATUS = [' M edited', 'M  staged', '?? untracked']

function checkLandings(app: Victim, { repository: { git }, approved }: Person) {
  const commits = linesOf(git('rev-list', '--first-parent', '--min-parents=1', 'main'))
  const landings = app.sql(
    'select result, l.taskId, "commit" from landings l join candidates c on c.id = candidateId',
  )
  const landed = commits.map((commit) => landings.find(({ result }) => result === commit))
  assert.deepEqual(
    landed.filter((landing) => !approved.has(landing?.commit)),
    [],
    'Unapproved work landed',
  )
  assert.equal(new Set(landed.map(({ taskId }) => taskId)).size, commits.length, 'A task landed twice')
}

/** Every line that an agent wrote is in its task's worktree, or has landed. */
function checkWork(app: Victim, { repository: { git }, rewound }: Person) {
  const journal = linesIn(join(app.sandbox.home, 'journal'))
  // Work moves from a worktree to a branch, and from there to main, so it is looked for in that order.
  const inWorktrees = app
    .sql('select path, number from worktrees join tasks on tasks.id = taskId')
    .flatMap(({ path, number }) => linesIn(join(path, `task-${number}.txt`)))
  const committed = git('log', '-p', '--branches', 'main').replaceAll(/^\+/gm, '')
  const wanted = journal.filter((line) => !rewound.has(parseInt(line)))
  assert.deepEqual(lacking(wanted, [...inWorktrees, ...linesOf(committed)]), [], "An agent's work was lost")
}

function checkRecords(app: Victim, person: Person) {
  const { told, repository } = person
  assert.deepEqual(column(app, 'pragma integrity_check'), ['ok'])
  assert.deepEqual(app.sql('pragma foreign_key_check'), [])
  for (const [name, query] of Object.entries({
    titles: 'select title from tasks',
    messages: 'select text from messages',
    approvals: 'select "commit" from landings join candidates c on c.id = candidateId',
  }))
    assert.deepEqual(lacking(told[name], column(app, query)), [], `Acknowledged ${name} were lost`)
  for (const [table, end] of [
    ['runs', 'endedAt'],
    ['turns', 'outcome'],
  ]) {
    const live = app.sql(`select * from ${table} where ${end} is null and startedAt < ?`, app.launchedAt)
    assert.deepEqual(live, [], `Dead ${table} are shown as live`)
  }
  checkLandings(app, person)
  checkWork(app, person)
  for (const [name, content] of Object.entries(DIRTY)) assert.equal(repository.read(name), content)
  assert.deepEqual(statusOf(person, ...Object.keys(DIRTY)), DIRTY_STATUS)
}

/** Holds Forge to its promises just after a launch, and keeps working until it has caught up. */
export async function checkRestart(app: Victim, person: Person) {
  checkRecords(app, person)
  const inherited = "select id from operations where state in ('pending', 'running') and createdAt < ?"
  const orphans = () => processesIn(app.sandbox).filter((pid) => app.leftovers.includes(pid))
  await person.work(() => app.sql(inherited, app.launchedAt).length === 0 && orphans().length === 0)
  assert.ok(app.alive, 'Forge ended by itself')
}

/** No task is stuck: each can be landed, and then nothing is left over. */
export async function checkEnd(app: Victim, person: Person) {
  const active = "select id from operations where state in ('pending', 'running')"
  await person.work(() => person.openTasks().length === 0 && app.sql(active).length === 0, 'finish')
  checkRecords(app, person)
  assert.deepEqual(statusOf(person), DIRTY_STATUS)
  assert.deepEqual(app.sql("select kind, failure from operations where state = 'failed'"), [])
  const known = column(app, 'select path from worktrees').map((path) => basename(path))
  const folders = readdirSync(join(app.sandbox.env.FORGE_HOME, 'worktrees'))
  assert.deepEqual(lacking(folders, known), [], 'Worktrees were forgotten')
  person.repository.git('fsck', '--no-dangling')
}
