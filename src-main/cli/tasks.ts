import { type Command, InvalidArgumentError } from 'commander'
import type { ActivityItem } from '#shared/activity.ts'
import type { Result } from '#shared/contract/index.ts'
import { Problem } from '#shared/problem.ts'
import { splitPrompt, type Status, STATUS_LABELS, STATUSES, type TaskSummary } from '#shared/task.ts'
import type { Call } from './client.ts'
import { logEntry, plain, print, taskSheet, taskTable } from './output.ts'

/** The most that a timer can wait. */
const MAX_TIMEOUT_SECONDS = 2_147_483

/** The commands that only name a task. */
const PLAIN_COMMANDS = [
  ['start', 'task.start', 'start or resume a task'],
  ['stop', 'task.stop', 'stop its agent and keep its work'],
  ['ready', 'task.ready', 'put its files up for review as they are'],
  ['update', 'task.updateFromBase', 'bring its branch up to date with its target'],
  ['cancel', 'task.cancel', 'cancel a task'],
  ['restore', 'task.restore', 'bring back a cancelled task'],
] as const

interface Basics {
  goal?: string
  criterion?: string[]
  after?: number[]
}

function parseNumber(text: string): number {
  if (!/^#?[1-9]\d{0,14}$/.test(text)) throw new InvalidArgumentError('Give a task number, such as 12.')
  return Number(text.replace('#', ''))
}

function parseStatus(text: string): Status {
  const letters = (name: string): string => name.toLowerCase().replace(/[-_ ]/g, '')
  const status = STATUSES.find((known) => letters(known) === letters(text))
  if (!status) throw new InvalidArgumentError(`Use one of: ${STATUSES.join(', ')}.`)
  return status
}

function parseSeconds(text: string): number {
  if (!/^\d*\.?\d+$/.test(text)) throw new InvalidArgumentError('Give a number of seconds, such as 60.')
  return Math.min(Number(text), MAX_TIMEOUT_SECONDS)
}

export function repeated<T>(parse: (text: string) => T): (text: string, earlier?: T[]) => T[] {
  return (text, earlier) => [...(earlier ?? []), parse(text)]
}

function withBasics(command: Command): Command {
  return command
    .option('--goal <text>', 'what the task should achieve')
    .option('--criterion <text>', 'an acceptance criterion (repeatable)', repeated(String))
    .option('--after <number>', 'a task that must land first (repeatable)', repeated(parseNumber))
}

export function addTaskCommands(program: Command, call: Call, projectId: () => Promise<number>): void {
  const tasks = program.command('task').description('add, start, read and wait for tasks')

  const find = async (number: number): Promise<Result<'task.show'>> =>
    call('task.show', { projectId: await projectId(), number })
  const onTask = (name: string, description: string): Command =>
    tasks.command(name).description(description).argument('<number>', 'the task, as 12 or #12', parseNumber)
  const printTask = (task: TaskSummary): void => print(program, task, taskTable([task]))

  /** Changes a task, and prints it as it is afterwards. */
  async function change(number: number, act: (taskId: number) => Promise<void>): Promise<void> {
    await act((await find(number)).id)
    const { card: _card, ...task } = await find(number)
    printTask(task)
  }

  withBasics(tasks.command('add <title>').description('add a task; lines after the first begin its goal'))
    .option('--agent <name>', "the agent to use instead of the project's default")
    .option('--start', 'start it at once')
    .action(async (prompt: string, options: Basics & { agent?: string; start?: boolean }) => {
      const { criterion: criteria, after, agent, start } = options
      const { title, goal: rest } = splitPrompt(prompt)
      const goal = [rest, options.goal].filter(Boolean).join('\n\n')
      printTask(
        await call('task.add', { projectId: await projectId(), title, goal, criteria, after, agent, start }),
      )
    })

  tasks
    .command('list')
    .description("list the project's tasks")
    .option('--status <status>', 'only those with this status', parseStatus)
    .action(async ({ status }: { status?: Status }) => {
      const all: TaskSummary[] = []
      let page: TaskSummary[]
      do {
        page = await call('task.list', {
          projectId: await projectId(),
          status,
          afterNumber: all.at(-1)?.number,
        })
        all.push(...page)
      } while (page.length > 0)
      print(program, all, taskTable(all))
      if (all.length === 0 && !status && process.stdout.isTTY)
        console.error('No tasks. Add one: forge task add TITLE')
    })

  onTask('show', 'show a task').action(async (number: number) => {
    const { card, ...task } = await find(number)
    print(program, task, taskSheet(task, card))
  })

  withBasics(onTask('edit', 'change a task; a list that is given replaces the old one'))
    .option('--title <text>', 'the new title')
    .action((number: number, { criterion: criteria, ...fields }: Basics & { title?: string }) => {
      if (!criteria && Object.keys(fields).length === 0) {
        throw new Problem('Say what to change: --title, --goal, --criterion or --after.')
      }
      return change(number, (taskId) => call('task.amend', { taskId, criteria, ...fields }))
    })

  onTask('send', 'send its agent a message, queued if the agent is busy')
    .argument('<text>', 'the message')
    .option('--interrupt', 'end the current turn first', false)
    .action((number: number, text: string, { interrupt }: { interrupt: boolean }) =>
      change(number, (taskId) => call('task.tell', { taskId, text, interrupt })),
    )

  for (const [name, method, description] of PLAIN_COMMANDS) {
    onTask(name, description).action((number: number) => change(number, (taskId) => call(method, { taskId })))
  }

  onTask('log', "print its activity, with Forge's facts apart from the agent's claims").action(
    async (number: number) => {
      const { id: taskId } = await find(number)
      const all: ActivityItem[] = []
      let page: ActivityItem[]
      do {
        page = await call('task.activity', { taskId, before: all[0]?.seq, limit: 1000 })
        all.unshift(...page)
      } while (page[0]?.seq)
      print(program, all, all.map(logEntry).join('\n'))
    },
  )

  onTask('diff', 'print its candidate, or else its work so far, as a patch').action(
    async (number: number) => {
      const diff = await call('task.diff', { taskId: (await find(number)).id })
      if (program.opts()['json']) print(program, { diff }, '')
      else process.stdout.write(process.stdout.isTTY ? plain(diff) : diff)
    },
  )

  onTask('wait', 'wait until it has a status')
    .requiredOption('--status <status>', STATUSES.join(', '), parseStatus)
    .option('--timeout <seconds>', 'fail after this long', parseSeconds)
    .action(async (number: number, { status, timeout }: { status: Status; timeout?: number }) => {
      const { id: taskId } = await find(number)
      const signal = timeout === undefined ? undefined : AbortSignal.timeout(Math.ceil(timeout * 1000))
      const reached = await call('task.wait', { taskId, status }, signal).catch(async (error: unknown) => {
        if (!signal?.aborted) throw error
        const { card: _card, ...task } = await find(number)
        if (task.status === status) return task
        const [now, wanted] = [STATUS_LABELS[task.status], STATUS_LABELS[status]]
        throw new Problem(`Timed out after ${timeout} s: #${number} is in ${now}, not ${wanted}.`)
      })
      printTask(reached)
    })
}
