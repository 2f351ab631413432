import type { searchMethods } from '#shared/contract/search.ts'
import type { Handlers } from '../../handlers.ts'
import { clearEndpoint, searchSettings, setEndpoint } from './endpoint.ts'
import { searchEntries, tryEmbedding } from './index.ts'

export const searchHandlers: Handlers<keyof typeof searchMethods> = {
  'tree.search': ({ kind, query, atOnce, ...scope }) => searchEntries(scope, kind, query, { atOnce }),
  'search.settings': searchSettings,
  'search.setEndpoint': setEndpoint,
  'search.clearEndpoint': clearEndpoint,
  'search.try': tryEmbedding,
}
