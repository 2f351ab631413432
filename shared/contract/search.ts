import { z } from 'zod'
import type { SecretState } from '../secret.ts'
import { type Entry, ENTRY_KINDS } from '../tree.ts'
import { id, line, ofProject, prose, scriptable, takes } from './method.ts'

export interface Found {
  /** Up to ten, the best first, none of them archived. */
  entries: Entry[]
  /** Why only keywords answered, or that indexing is under way. */
  degraded: string | null
}

export interface SearchSettings {
  /** Who chose the endpoint. With `nobody`, the built-in model answers and the next two are empty. */
  chosenBy: 'nobody' | 'environment' | 'settings'
  url: string
  model: string
  key: SecretState
}

export const searchMethods = {
  'tree.search': takes(
    {
      ...ofProject,
      taskId: id.nullable().default(null),
      kind: z.enum(ENTRY_KINDS),
      query: prose,
      /** Answers at once: by keywords alone, unless the built-in model is running already. */
      atOnce: z.boolean().default(false),
    },
    scriptable,
  ).returns<Found>(),
  'search.settings': takes({}).returns<SearchSettings>(),
  /** An empty `url` or `model` means the default. Without `key` the saved one stays, unless the host changes. */
  'search.setEndpoint': takes({ url: line, model: line, key: line.optional() }).returns(),
  'search.clearEndpoint': takes({}).returns(),
  /** Embeds one word with whatever is chosen, and fails with the reason if that does not work. */
  'search.try': takes({}).returns(),
}
