import type { Access } from '#shared/agent.ts'
import { bullets, paragraphs } from '#shared/documents.ts'
import { approvedPlan, latestPlan } from '../plans/plans.ts'
import { ofTask } from '../store/rows.ts'
import { all } from '../store/store.ts'
import type { Message, Task } from '../store/tables.ts'
import { behaviourOf, parentOf } from '../tasks/behaviour.ts'
import type { Prompt } from './strategy.ts'
import { turnsAs, turnsOf } from './turns.ts'

/** A fresh conversation gets the end of the story, and finds the rest in the worktree. */
const SUMMARY_CHARS = 24_000
const SUMMARY_ENTRY_CHARS = 3000

const PLAN_FIRST =
  'Write a plan for this task in Markdown, and change no files. Give the whole plan each time, also when you revise it. A person approves it before any work starts.'

/** The task as any agent is told of it. */
export function taskText({ id, number, title, goal }: Task): string {
  const criteria = all(ofTask('criteria', id).orderBy('id')).map(({ text }) => text)
  return paragraphs(`# Task ${number}: ${title}`, goal, bullets('## Acceptance criteria', criteria))
}

/** The commit message that the agent's reply ends with. */
export function proposedMessage(reply: string): string | undefined {
  const [, line] = [...reply.matchAll(/^\W*Commit message:[*\s]*(.+)$/gim)].at(-1) ?? []
  return line
    ?.trim()
    .replace(/^(`|"|\*\*)(.+)\1$/, '$2')
    .replaceAll('\0', '')
    .slice(0, 200)
}

interface Setting {
  task: Task
  access: Access
  /** The agent has no earlier conversation about the task. */
  fresh: boolean
  checks: string[]
  /** Recent commit subjects of the repository. */
  subjects: string[]
  /** What the tree and the memories have to say. */
  brief: string
}

function houseRules({ checks, subjects }: Setting): string {
  return paragraphs(
    '## How this works',
    "You are in a git worktree of your own. Stay in it and on its branch. Do not commit, push or merge: Forge commits your files when you finish, and lands them after a review. Ask when a choice is the person's to make.",
    bullets('Forge runs these checks on your work:', checks),
    'End your last message with a line `Commit message: ...` that sums up the whole task.',
    bullets('Follow the style of these recent commits:', subjects),
  )
}

function summary({ id: taskId, role }: Task, sent: Message[]): string {
  const story = turnsAs(taskId, role).flatMap(({ id, reply }) => [
    ...sent
      .filter(({ turnId, text }) => turnId === id && text)
      .map(({ text }) => `The agent was told: ${text}`),
    ...(reply ? [`The agent said: ${reply}`] : []),
  ])
  if (story.length === 0) return ''
  const entries = story.map((entry) => entry.slice(0, SUMMARY_ENTRY_CHARS))
  return paragraphs(
    '## So far',
    'Work began in an earlier conversation, and its files are in the worktree. What that agent said has not been verified.',
    paragraphs(...entries).slice(-SUMMARY_CHARS),
  )
}

/** What the next turn is told: the unsent messages, and whatever the agent lacks to act on them. */
export function composePrompt(setting: Setting): Prompt {
  const { task, access, fresh } = setting
  const messages = all(ofTask('messages', task.id).orderBy('id'))
  // A turn that ended before the agent said or did anything may never have reached it.
  const turns = turnsOf(task.id)
  const lastHeard = turns.findLast(({ heard, outcome }) => heard || outcome === 'completed')?.id
  const isNew = ({ turnId }: Message): boolean => turnId === null || turnId > (lastHeard ?? 0)
  const news = messages.filter(isNew)
  const said = paragraphs(...news.map(({ text }) => text))
  const attachments = news.flatMap((message) => message.attachments)
  const ask = access === 'plan' && PLAN_FIRST
  if (!fresh && lastHeard) {
    // Such a turn may also have carried an edit.
    const isBehind = task.rebrief || turns.at(-1)?.id !== lastHeard
    const current = isBehind && `The task now reads:\n\n${taskText(task)}`
    const text = paragraphs(said || 'Carry on with the task from where you left off.', current, ask)
    return { text, attachments: isBehind ? [...task.attachments, ...attachments] : attachments }
  }

  const [approved, proposed] = [approvedPlan(task.id), latestPlan(task.id)]
  const plan = approved
    ? `## The approved plan\n\n${approved.markdown}`
    : proposed && `## The plan so far\n\n${proposed.markdown}`
  const parent = parentOf(task)
  const earlier = messages.filter((message) => !isNew(message))
  return {
    text: paragraphs(
      taskText(task),
      task.role === 'implementer' && houseRules(setting),
      behaviourOf(task).assignment?.(task),
      parent && behaviourOf(parent).briefChild?.(parent),
      setting.brief,
      plan,
      summary(task, earlier),
      said && `## Now\n\n${said}`,
      ask,
    ),
    attachments: [...task.attachments, ...attachments],
  }
}
