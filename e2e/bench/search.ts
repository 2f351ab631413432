import { setTimeout as pause } from 'node:timers/promises'
import { transaction } from '../../src-main/store/store.ts'
import { connectMcp, median, now, percentile, repeat, using } from './app.ts'
import { phrase, withWorkspace } from './seed.ts'

function fill({ call, projectId }) {
  const add = (at) => {
    const fields = { name: phrase(at, 2), description: `${phrase(at, 7)} ${at}`, files: [`src/file${at}.ts`] }
    return call('entry.add', { projectId, kind: 'feature', key: `AREA${at % 50}.item${at}`, fields })
  }
  return Promise.all(transaction(() => Array.from({ length: 10_000 }, (_, at) => add(at))))
}

export const search = () =>
  withWorkspace({ fill }, ({ env, projectId, repository }) =>
    using(env, async ({ call }) => {
      // Embedding them all takes minutes.
      while ((await call('tree.search', { projectId, kind: 'feature', query: 'warm' })).degraded)
        await pause(2000)
      const client = await connectMcp(env, repository.path)
      const ask = async (number) => {
        const startedAt = now()
        await client.callTool({
          name: 'search_features',
          arguments: { query: `how do we handle ${phrase(number, 1 + (number % 4))}` },
        })
        return now() - startedAt
      }
      const rounds = await repeat(async (round) =>
        percentile(await repeat((at) => ask(round * 40 + at), 40), 0.95),
      )
      await client.close()
      return { search: { value: median(rounds) } }
    }),
  )
