import type { Parsed } from '#shared/contract/index.ts'
import type { SearchSettings } from '#shared/contract/search.ts'
import { DEFAULT_ENDPOINT } from '#shared/embedding.ts'
import { Problem } from '#shared/problem.ts'
import { loginEnvironment } from '../../processes/environment.ts'
import { readSecret, saveSecret, secretState } from '../../secrets.ts'
import { publish } from '../../store/feed.ts'
import { find, remove } from '../../store/rows.ts'
import { db, run } from '../../store/store.ts'
import { builtIn } from './builtIn.ts'
import type { Embedder } from './embedder.ts'
import { parseAddress, remote } from './remote.ts'

const KEY_VARIABLE = 'FT_EMBEDDING_API_KEY'

/** Settings, or else the environment, supplies address, model and key together: they are never mixed. */
export async function searchSettings(): Promise<SearchSettings> {
  const saved = find('searchEndpoint', 1)
  if (saved)
    return { chosenBy: 'settings', url: saved.url, model: saved.model, key: secretState('embedding') }
  const {
    FT_EMBEDDING_ENDPOINT: url,
    FT_EMBEDDING_MODEL: model,
    [KEY_VARIABLE]: key,
  } = await loginEnvironment()
  if (!url && !key) return { chosenBy: 'nobody', url: '', model: '', key: { kept: 'nowhere' } }
  return {
    chosenBy: 'environment',
    url: url || DEFAULT_ENDPOINT.url,
    model: model || DEFAULT_ENDPOINT.model,
    key: key ? { kept: 'variable', variable: KEY_VARIABLE } : { kept: 'nowhere' },
  }
}

export async function chosenEmbedder(): Promise<Embedder> {
  // The address and the key are read in one tick, so that saving cannot come between them.
  const saved = find('searchEndpoint', 1)
  if (saved) return remote(saved.url, saved.model, await readSecret('embedding'))
  const { chosenBy, url, model } = await searchSettings()
  if (chosenBy === 'nobody') return builtIn
  return remote(url, model, (await loginEnvironment())[KEY_VARIABLE] ?? null)
}

export function setEndpoint({ url: typed, model, key }: Parsed<'search.setEndpoint'>): void {
  if (key === `$${KEY_VARIABLE}`)
    throw new Problem(`${key} is only sent to the endpoint that the environment names. Use another variable.`)
  const url = typed || DEFAULT_ENDPOINT.url
  const before = find('searchEndpoint', 1)
  const isSameHost = parseAddress(url).origin === (before && parseAddress(before.url).origin)
  if (key !== undefined || !isSameHost) saveSecret('embedding', key ?? '')
  run(db.replaceInto('searchEndpoint').values({ id: 1, url, model: model || DEFAULT_ENDPOINT.model }))
  publish({ topic: 'search' })
}

export function clearEndpoint(): void {
  remove('searchEndpoint', 1)
  saveSecret('embedding', '')
  publish({ topic: 'search' })
}
