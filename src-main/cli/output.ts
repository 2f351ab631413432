import { stripVTControlCharacters } from 'node:util'
import type { Command } from 'commander'
import type { Activity, ActivityItem } from '#shared/activity.ts'
import { counted, duration, shortId, usageText } from '#shared/format.ts'
import { taskNumbers } from '#shared/rules.ts'
import { type Card, STATUS_LABELS, type TaskSummary } from '#shared/task.ts'

/** Text that cannot move the cursor, retitle the terminal or reorder what is around it. */
export function plain(text: string): string {
  return stripVTControlCharacters(text).replace(/(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, '')
}

/** JSON escapes only the first 32 control characters by itself, and a terminal obeys others too. */
function asJson(value: unknown): string {
  return JSON.stringify(value, null, 2).replace(
    /[\u007f-\u009f\u202a-\u202e\u2066-\u2069]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  )
}

/** Prints the value under `--json`, and otherwise the text. */
export function print(program: Command, value: unknown, text: string): void {
  const output = program.opts()['json'] ? asJson(value) : plain(text)
  if (output) process.stdout.write(`${output}\n`)
}

function joined(parts: (string | false | null | undefined)[], separator: string): string {
  return parts.filter(Boolean).join(separator)
}

/** A label, with the text and its further lines in a column beside it. */
function beside(label: string, text: string): string {
  return label + text.trim().replace(/\n(?=.)/g, `\n${' '.repeat(label.length)}`)
}

export function taskTable(tasks: TaskSummary[]): string {
  const width = String(tasks.at(-1)?.number).length
  return tasks
    .map(
      ({ number, status, title }) =>
        `#${String(number).padEnd(width)}  ${STATUS_LABELS[status].padEnd(9)}  ${title}`,
    )
    .join('\n')
}

export function taskSheet(task: TaskSummary, card: Card): string {
  const { size, checks, decision } = card
  const failed = checks.failed.map((name) => `${name} failed`)
  const rows = {
    Status: STATUS_LABELS[task.status],
    Decision:
      decision && joined([decision.title, decision.detail, 'Answer it in the window: forge open'], '\n'),
    Agent: card.agent,
    After: taskNumbers(task.after),
    Branch: task.branch,
    Worktree: task.worktree,
    Candidate: task.candidate && shortId(task.candidate),
    Changes: size && `${counted(size.files, 'file')}, +${size.added} -${size.removed}`,
    Checks: joined([checks.passed > 0 && `${checks.passed} passed`, ...failed], ', '),
    Landed: card.landedCommit && shortId(card.landedCommit),
    Goal: task.goal,
    Criteria: task.criteria.map((text) => `- ${text}`).join('\n'),
  }
  const lines = Object.entries(rows).map(([label, text]) => text && beside(label.padEnd(11), text))
  return `#${task.number} ${task.title}\n\n${joined(lines, '\n')}`
}

function describe(body: Activity): string {
  switch (body.type) {
    case 'turn': {
      const took = body.durationMs !== null && duration(body.durationMs)
      return joined(
        [`Turn ${body.number}`, body.outcome?.replace('_', ' '), took, usageText(body.usage)],
        ' · ',
      )
    }
    case 'message':
      return `${body.from === 'person' ? 'You' : 'Forge'} sent: ${body.text}`
    case 'text':
      return `${body.agent}${body.thought ? ' thinks' : ''}: ${body.text}`
    case 'tool': {
      const { kind, target, state, exitCode } = body.call
      return `${kind} ${target} (${joined([state, Boolean(exitCode) && `exit ${exitCode}`], ', ')})`
    }
    case 'reads':
      return `read ${body.paths.join(', ')}`
    case 'decision':
      return joined(
        [body.request.title, body.request.detail, `${body.resolution.answer} (${body.resolution.by})`],
        '\n',
      )
    case 'note':
      return joined([joined([body.text, body.code, body.aside && `(${body.aside})`], ' '), body.detail], '\n')
  }
}

/** Further lines are indented, so that nothing an agent says can pass for a fact. */
export function logEntry({ at, source, body }: ActivityItem): string {
  return beside(`${new Date(at).toTimeString().slice(0, 8)}  ${source.padEnd(5)}  `, plain(describe(body)))
}
