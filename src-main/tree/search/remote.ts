import { z } from 'zod'
import { Problem } from '#shared/problem.ts'
import type { Embedder } from './embedder.ts'

/** Keywords are held back for this long when an endpoint hangs. A batch gets longer, and is not waited for. */
const QUERY_LIMIT_MS = 8000
const BATCH_LIMIT_MS = 60_000

const answer = z.object({
  data: z.array(z.object({ index: z.int().default(0), embedding: z.array(z.number()).min(1) })),
})

function adviceFor(status: number): string {
  if (status === 401 || status === 403) return 'Check the key.'
  if (status === 402 || status === 429) return "Check the account's credit and limits."
  return status >= 500 ? 'Try again later.' : 'Check the address and the name of the model.'
}

export function parseAddress(url: string): URL {
  const address = URL.parse(url)
  if (address && /^https?:$/.test(address.protocol) && !address.username && !address.password) return address
  throw new Problem('The embedding endpoint must be an http or https address, with no password in it.')
}

/** An OpenAI-compatible endpoint. No failure quotes the request or the response: either can hold the key. */
export function remote(url: string, model: string, key: string | null): Embedder {
  const { host } = parseAddress(url)
  return {
    model: `${model} at ${url}`,
    batchSize: 32,
    smallBacklog: 320,
    needsTopics: false,
    async embed(input) {
      const response = await fetch(url, {
        method: 'POST',
        headers: { 'content-type': 'application/json', ...(key && { authorization: `Bearer ${key}` }) },
        body: JSON.stringify({ model, input }),
        redirect: 'manual',
        signal: AbortSignal.timeout(input.length === 1 ? QUERY_LIMIT_MS : BATCH_LIMIT_MS),
      }).catch(() => {
        throw new Problem(`${host} did not answer. Check the address and the network.`)
      })
      const body: unknown = await response.json().catch(() => null)
      if (!response.ok)
        throw new Problem(`${host} answered ${response.status}. ${adviceFor(response.status)}`)
      const items = answer.safeParse(body).data?.data
      if (items?.length !== input.length)
        throw new Problem(`${host} sent no embeddings. Check the address and the name of the model.`)
      return items.sort((a, b) => a.index - b.index).map(({ embedding }) => embedding)
    },
  }
}
