import { paragraphs } from '#shared/documents.ts'
import type { Entry, EntryKind } from '#shared/tree.ts'
import { instanceOf } from '../agents/instances.ts'
import { find } from '../store/rows.ts'
import { first } from '../store/store.ts'
import type { Task } from '../store/tables.ts'
import { entriesOf } from '../tree/entries.ts'
import { entryDetail, findEntry, listMemories, readMemory } from '../tree/read.ts'
import { searchEntries } from '../tree/search/index.ts'
import { cardOf } from './cards.ts'
import { askingTool } from './offer.ts'
import { mayWrite } from './tool.ts'

/** The most characters of each section. With headings and advice, the brief stays under 12,000. */
const ROOM = { handoff: 3500, context: 2500, feature: 2500, workflow: 1100, related: 1100, names: 300 }
const MAX_RELATED = 5
const LINE_CHARS = 210
/** A long goal says more about how than about what. */
const QUERY_CHARS = 500

const USING = `Before you change code, call search_features and search_workflows, and get_feature to see what depends on it.
Afterwards, keep the tree true with update_feature or add_feature: files, symbols and notes.`

function cut(text: string, room: number, mark = '…'): string {
  return text.length > room ? text.slice(0, room - mark.length).toWellFormed() + mark : text
}

function section(heading: string, text: string, room: number, rest?: string): string {
  return text.trim() && `### ${heading}\n${cut(text.trim(), room, rest && `… (${rest} has the rest)`)}`
}

function listOf(entries: Entry[]): string {
  return [...new Map(entries.map((entry) => [entry.key, entry])).values()]
    .slice(0, MAX_RELATED)
    .map(
      ({ key, name, status, description }) =>
        `- ${key} [${status}] ${name}${description && `: ${description}`}`,
    )
    .map((line) => cut(line.replace(/\s+/g, ' '), LINE_CHARS))
    .join('\n')
}

/** What a fresh conversation is told of the tree and the memories. It never waits for the embedding model. */
export async function openingBrief(task: Task): Promise<string> {
  const { id: taskId, projectId, title, goal, featureId } = task
  const scope = { projectId, taskId }
  const isEmpty = (kind: EntryKind): boolean => !first(entriesOf(projectId, kind).select('id').limit(1))
  const query = `${title}\n${goal}`.slice(0, QUERY_CHARS)
  const related = async (kind: EntryKind): Promise<Entry[]> =>
    isEmpty(kind) ? [] : (await searchEntries(scope, kind, query, { atOnce: true })).entries
  const [features, workflows] = await Promise.all([related('feature'), related('workflow')])

  const key = find('entries', featureId)?.key
  const own = key && findEntry(scope, 'feature', key) ? entryDetail(scope, 'feature', key) : undefined
  const journeys = own?.workflows.flatMap((link) => findEntry(scope, 'workflow', link.key) ?? []) ?? []
  const names = listMemories(scope).flatMap(({ name }) =>
    name === 'context' || name === 'handoff' ? [] : name,
  )
  const sections = [
    section(
      'Handoff from the last conversation',
      readMemory(scope, 'handoff'),
      ROOM.handoff,
      'read_memory',
    ) ||
      section(
        "The project's handoff, which may be about other work",
        readMemory({ projectId, taskId: null }, 'handoff'),
        ROOM.handoff,
      ),
    section('Product context', readMemory(scope, 'context'), ROOM.context, 'read_memory'),
    section("This task's feature", own ? cardOf(own) : '', ROOM.feature, 'get_feature'),
    section('Workflows that may matter', listOf([...journeys, ...workflows]), ROOM.workflow),
    section('Features that may matter', listOf(features.filter((one) => one.key !== key)), ROOM.related),
    section('Other memories, for read_memory', names.join(', '), ROOM.names, 'list_memories'),
    task.role !== 'implementer' || (isEmpty('feature') && isEmpty('workflow')) ? '' : USING,
  ].filter(Boolean)
  const asking =
    mayWrite({ ...scope, role: task.role }) &&
    `To ask the person something, call Forge's tool ${askingTool(instanceOf(task)?.driver)}.`
  return paragraphs(sections.length > 0 && '## What Forge knows', ...sections, asking)
}
