import { z } from 'zod'
import { line, prose, text } from '#shared/contract/method.ts'
import { entryFields, entryKey, memoryName } from '#shared/contract/tree.ts'
import { Problem } from '#shared/problem.ts'
import type { EntryFields, EntryKind, Saved } from '#shared/tree.ts'
import { addEntry, deleteEntry, updateEntry, writeMemory } from '../tree/edit.ts'
import { entryDetail, listMemories, readMemory } from '../tree/read.ts'
import { searchEntries } from '../tree/search/index.ts'
import { cardOf, hitOf } from './cards.ts'
import { defineTool, type Tool } from './tool.ts'

const field = entryFields.shape
/** Feature Tree's skills pass this with every call. */
const session = { s: z.int().nullish().describe('Ignored') }
const ofEntry = { id: text(4096).min(1), ...session }

const SHARED = {
  name: field.name.nullish(),
  description: field.description.nullish(),
  status: field.status.nullish(),
  being_modified: field.beingModified.nullish(),
  important_message: field.importantMessage.nullish().describe('A warning for the next agent'),
  confidence: field.confidence.nullish().describe('HIGH, MEDIUM or LOW'),
}

const symbol = z.union([line.min(1), z.object({ name: line.min(1), location: line.nullish() })])

const PARAMETERS = {
  feature: {
    ...SHARED,
    technical_notes: field.technicalNotes.nullish(),
    files: field.files.nullish().describe('Paths from the top of the repository'),
    code_symbols: z.array(symbol).max(2000).nullish().describe('location is the file, with no line number'),
    uses: field.uses.nullish().describe('Ids of features'),
    commit_ids: field.commits.nullish(),
  },
  workflow: {
    ...SHARED,
    purpose: field.purpose.nullish(),
    steps: field.steps.nullish(),
    depends_on: field.uses.nullish().describe('Ids of features'),
    mermaid: field.mermaid.nullish(),
  },
}

type Given = Partial<z.output<z.ZodObject<typeof PARAMETERS.feature & typeof PARAMETERS.workflow>>>

/** Null leaves a field alone, like a parameter that is left out. */
function changesIn(given: Given): Partial<EntryFields> {
  const changes = {
    name: given.name,
    description: given.description,
    status: given.status,
    beingModified: given.being_modified,
    importantMessage: given.important_message,
    confidence: given.confidence,
    technicalNotes: given.technical_notes,
    files: given.files,
    symbols: given.code_symbols?.map((one) =>
      typeof one === 'string'
        ? { name: one, location: null }
        : { name: one.name, location: one.location || null },
    ),
    uses: given.uses ?? given.depends_on,
    commits: given.commit_ids,
    purpose: given.purpose,
    steps: given.steps,
    mermaid: given.mermaid,
  }
  return Object.fromEntries(
    Object.entries(changes).filter(([, value]) => value !== null && value !== undefined),
  )
}

function saved({ warnings }: Saved): string {
  return JSON.stringify({ ok: true, ...(warnings.length > 0 && { warnings }) })
}

const MEANINGS = {
  feature: 'A feature is one thing that the code does, with an id such as AUTH.login.',
  workflow: "A workflow is a user's journey across features, with an id such as CHECKOUT.pay.",
}
const PROPOSAL = "In a task of Forge this is a proposal, which applies when the task's work lands."

function toolsFor(kind: EntryKind): Tool[] {
  const parameters: typeof SHARED = PARAMETERS[kind]
  return [
    defineTool({
      name: `search_${kind}s`,
      description: `Find up to 10 ${kind}s by meaning, keyword or id. ${MEANINGS[kind]} Search before you change code, and before you add a ${kind}.`,
      input: { query: line, ...session },
      reads: true,
      label: ({ query }) => `Searched the ${kind}s for “${query}”`,
      run: async ({ query }, caller) =>
        JSON.stringify((await searchEntries(caller, kind, query)).entries.map(hitOf)),
    }),
    defineTool({
      name: `get_${kind}`,
      description: `Read all of a ${kind}, with its links to other features and workflows.`,
      input: ofEntry,
      reads: true,
      label: ({ id }) => `Looked up ${id}`,
      run: ({ id }, caller) => cardOf(entryDetail(caller, kind, id)),
    }),
    defineTool({
      name: `add_${kind}`,
      description: `Add a ${kind}, as planned unless you give a status. ${MEANINGS[kind]} ${PROPOSAL}`,
      input: { id: entryKey, ...parameters, name: field.name, parent_id: line.nullish(), ...session },
      label: ({ id }) => `Proposed the ${kind} ${id}`,
      run: (given, caller) => {
        const fields = { ...changesIn(given), name: given.name, parentKey: given.parent_id || null }
        return saved(addEntry(caller, kind, given.id, fields))
      },
    }),
    defineTool({
      name: `update_${kind}`,
      description: `Change a ${kind}. What is left out or null stays as it is, and a list replaces the whole list. ${PROPOSAL}`,
      input: { ...ofEntry, ...parameters },
      label: ({ id }) => `Proposed a change to ${id}`,
      run: (given, caller) => saved(updateEntry(caller, kind, given.id, changesIn(given))),
    }),
    defineTool({
      name: `delete_${kind}`,
      description: `Remove a planned ${kind}, or archive any other. Refused while it has an active child. ${PROPOSAL}`,
      input: ofEntry,
      label: ({ id }) => `Proposed deleting ${id}`,
      run: ({ id }, caller) => JSON.stringify({ ok: true, type: deleteEntry(caller, kind, id).type }),
    }),
  ]
}

const MEMORY_TOOLS = [
  defineTool({
    name: 'list_memories',
    description: "List the names of the project's memories: notes in Markdown that outlast a conversation.",
    input: {},
    reads: true,
    label: () => 'Listed the memories',
    run: (_, caller) => JSON.stringify(listMemories(caller).map(({ name }) => name)),
  }),
  defineTool({
    name: 'read_memory',
    description:
      'Read a memory. `context` is the product context, and `handoff` is where earlier work left off.',
    input: { name: memoryName },
    reads: true,
    label: ({ name }) => `Read the memory “${name}”`,
    run({ name }, caller) {
      const memory = readMemory(caller, name)
      if (!memory) throw new Problem(`The memory ${name} was not found. list_memories names the others.`)
      return memory
    },
  }),
  defineTool({
    name: 'write_memory',
    description: `Replace the whole text of a memory, or with empty text delete it. The usual names are context, handoff, user, scope and decisions. ${PROPOSAL} A handoff is saved at once.`,
    input: { name: memoryName, text: prose },
    label: ({ name }) =>
      name === 'handoff' ? 'Wrote its handoff' : `Proposed a change to the memory “${name}”`,
    run: (given, caller) => saved(writeMemory(caller, given.name, given.text)),
  }),
]

export const TREE_TOOLS = [...toolsFor('feature'), ...toolsFor('workflow'), ...MEMORY_TOOLS]
