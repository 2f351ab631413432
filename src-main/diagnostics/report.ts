import { readFile } from 'node:fs/promises'
import { basename, dirname } from 'node:path'
import type { Diagnostics, OperationRow } from '#shared/contract/diagnostics.ts'
import { redact } from '../agents/log.ts'
import { all, db } from '../store/store.ts'
import { logFile } from './log.ts'
import { listOperations } from './operations.ts'
import { withoutSecrets } from './redaction.ts'

const MAX_OPERATIONS = 200
const MAX_LOG_ENTRIES = 50
const MAX_GIST_CHARS = 200

/** A word of a sentence, a small number or an error's name, unlike a path, an identifier or a piece of code. */
const PLAIN_WORD =
  /^\(?([A-Za-z][a-z']{0,15}|#?\d{1,4}|E[A-Z]{3,10}|[A-Z][a-z]+Error|GitHub|Forge's)\)?[.,;]?$/

/**
 * What is safe to pass on of a message. Forge's own words come first in one, and what other programs
 * printed follows a colon, a new line or a quote.
 */
async function gistOf(message: string, names: string[]): Promise<string> {
  const [opening = ''] = redact(await withoutSecrets(message), names).split(/\n|: /, 1)
  const words = opening
    .slice(0, MAX_GIST_CHARS)
    .replace(/(?<!\w)(["'`“]).*?(\1|”|$)(?!\w)/g, '…')
    .split(' ')
  return words
    .map((word) => (PLAIN_WORD.test(word) ? word : '…'))
    .join(' ')
    .replace(/…( …)+/g, '…')
}

const timeOf = (at: number): string => new Date(at).toISOString()

async function operationLine(row: OperationRow, names: string[]): Promise<string> {
  const { createdAt, kind, state, attempts, task, failure } = row
  const gist = failure && `: ${await gistOf(failure, [...names, task?.title ?? ''])}`
  return `${timeOf(createdAt)} ${kind}${task ? ` #${task.number}` : ''} ${state}, attempt ${attempts}${gist ?? ''}`
}

/** The gist of each entry, and the places in Forge's own code that it names. */
async function logLines(names: string[]): Promise<string[]> {
  const entries = (await readFile(logFile(), 'utf8').catch(() => ''))
    .split(/\n(?=\[)/)
    .slice(-MAX_LOG_ENTRIES)
  const lines: string[] = []
  for (const entry of entries) {
    const [, time, text = ''] = /^\[([\d :.-]+)\] \[\w+\] +(.*)/s.exec(entry) ?? []
    if (!time) continue
    lines.push(`${time} ${await gistOf(text, names)}`)
    for (const [, file = '', place] of text.matchAll(/^ +at (.+\.(?:cjs|ts))(:\d+:\d+)/gm))
      if (file.includes(dirname(import.meta.dirname))) lines.push(`    at ${basename(file)}${place}`)
  }
  return lines
}

export async function reportOn({
  versions,
  backups,
  backupFailure,
  unknownFolders,
}: Diagnostics): Promise<string> {
  const projects = all(db.selectFrom('projects').select(['name', 'path']))
  const names = [dirname(dirname(logFile())), ...projects.flatMap(({ name, path }) => [name, path])]
  const statuses = db.selectFrom('tasks').select(({ fn }) => ['status', fn.countAll<number>().as('count')])
  const agents = db.selectFrom('instances').select('driver').distinct().where('installed', '=', true)
  const { rows, total, failed } = listOperations({ offset: 0, limit: MAX_OPERATIONS })
  const sections = {
    Versions: Object.entries(versions).map(([name, version]) => `${name}: ${version}`),
    Workspace: [
      `Projects: ${projects.length}`,
      `Agents: ${
        all(agents)
          .map(({ driver }) => driver)
          .join(', ') || 'none'
      }`,
      ...all(statuses.groupBy('status')).map(({ status, count }) => `Tasks in ${status}: ${count}`),
      `Worktrees without a record: ${unknownFolders.length}`,
    ],
    Backups: [
      ...(backupFailure ? [await gistOf(backupFailure, names)] : []),
      ...backups.map(({ at, reason, bytes }) => `${timeOf(at)} ${reason}, ${bytes} bytes`),
    ],
    [`Operations (${failed} of ${total} failed)`]: await Promise.all(
      rows.map((row) => operationLine(row, names)),
    ),
    Log: await logLines(names),
  }
  return Object.entries(sections)
    .map(([title, lines]) => `## ${title}\n${lines.join('\n') || 'None'}\n`)
    .join('\n')
}
