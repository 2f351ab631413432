import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { openWorkspace } from '../../../e2e/fixtures/workspace.ts'
import { listProcesses } from '../../processes/table.ts'
import { setKeychain } from '../../secrets.ts'
import { all, db, transaction } from '../../store/store.ts'
import { addEntry, deleteEntry, updateEntry } from '../edit.ts'
import examples from './examples.json'

async function openTree(variables = {}) {
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value)
  onTestFinished(() => void vi.unstubAllEnvs())
  const workspace = await openWorkspace({ agents: [] })
  const { projectId } = await workspace.addProject()
  const scope = { projectId, taskId: null }
  const search = (query, more = {}) =>
    workspace.call('tree.search', { projectId, kind: 'feature', query, ...more })
  const keys = async (query, more = {}) => (await search(query, more)).entries.map(({ key }) => key)
  const add = (key, name, fields = {}, taskId = null) =>
    transaction(() => addEntry({ projectId, taskId }, 'feature', key, { name, ...fields }))
  return {
    ...workspace,
    scope,
    search,
    keys,
    add,
    byWords: (query, more = {}) => keys(query, { atOnce: true, ...more }),
  }
}

describe('with the built-in model', () => {
  test('the very first search is by meaning, and most queries find their feature', async () => {
    const { add, search, keys } = await openTree()
    for (const [key, name, description] of examples.features) add(key, name, { description })

    expect((await keys('auth')).slice(0, 4).sort()).toEqual([
      'USER.credentials',
      'USER.login',
      'USER.session',
      'USER.signin',
    ])
    expect((await keys('payment')).slice(0, 3).sort()).toEqual([
      'SHOP.checkout',
      'SHOP.refund',
      'SHOP.subscription',
    ])
    const recalls = []
    for (const [query, relevant] of Object.entries(examples.queries)) {
      const top = (await keys(query)).slice(0, 5)
      recalls.push(relevant.filter((key) => top.includes(key)).length / relevant.length)
    }
    expect(recalls.reduce((sum, recall) => sum + recall) / recalls.length).toBeGreaterThanOrEqual(0.75)
    expect(await search('drawing')).toMatchObject({ degraded: null, entries: { length: 10 } })
  })

  test('its process starts only for a search that may wait, returns after dying, and ends with Forge', async () => {
    const tree = await openTree()
    const { add, search } = tree
    const pids = async () =>
      (await listProcesses()).filter(({ parent }) => parent === process.pid).map(({ pid }) => pid)
    add('A', 'Login')
    expect((await search('login', { atOnce: true })).degraded).toMatch(/^Only keywords/)
    await expect.poll(pids, { timeout: 30_000 }).toEqual([])

    await search('login')
    process.kill((await pids())[0], 'SIGKILL')
    expect((await search('login')).entries).toHaveLength(1)
    expect((await search('enter the site')).degraded).toBeNull()
    expect(await pids()).toHaveLength(1)
    await tree.restart()
    await expect.poll(pids, { timeout: 30_000 }).toEqual([])
  })
})

describe('by keyword', () => {
  test('a key, symbol, path or file name that is spelled out comes first', async () => {
    const { add, keys } = await openTree()
    add('NOISE', 'Verify password in src lock ts', { description: 'Verify password. Door lock. Lock ts.' })
    add('DOOR.lock', 'Bolt', {
      files: ['src/lock.ts'],
      symbols: [{ name: 'verifyPassword', location: null }],
    })
    for (const query of ['door.lock', 'verifyPassword()', './src/lock.ts', 'lock.ts'])
      expect(await keys(query), query).toEqual(['DOOR.lock', 'NOISE'])
  })

  test('other scripts, inflections, unfinished and mistyped words are found', async () => {
    const { add, byWords } = await openTree()
    const names = {
      A: '用户登录页面',
      B: 'パスワードの再設定',
      C: 'Корзина покупок',
      D: 'भुगतान विधि',
      E: 'Café timetable',
      F: '결제를 처리한다',
    }
    for (const [key, name] of Object.entries(names)) add(key, name)
    const queries = {
      登录: 'A',
      パスワード: 'B',
      корзину: 'C',
      भुगतान: 'D',
      cafe: 'E',
      timet: 'E',
      timetabel: 'E',
      결제: 'F',
    }
    for (const [query, key] of Object.entries(queries)) expect(await byWords(query), query).toEqual([key])
  })

  test('query syntax is only text', async () => {
    const { add, byWords } = await openTree()
    add('A', 'Basket')
    for (const query of ['"basket', 'name:basket*', 'NOT basket', 'NEAR(basket', "basket'; --"])
      expect(await byWords(query), query).toEqual(['A'])
    for (const query of ['', '  ', '"', '*', '\ud800']) expect(await byWords(query), query).toEqual([])
  })

  test('it follows edits, and keeps to the project, the kind and what is not archived', async () => {
    const { add, byWords, scope, addProject } = await openTree()
    for (const key of ['A', 'B', 'C', 'D']) add(key, 'Basket')
    expect(await byWords('basket')).toHaveLength(4)
    const { projectId } = await addProject()
    transaction(() => {
      addEntry({ projectId, taskId: null }, 'feature', 'E', { name: 'Basket' })
      addEntry(scope, 'workflow', 'F', { name: 'Shopping', steps: ['Fill the basket'] })
      updateEntry(scope, 'feature', 'A', { name: 'Trolley' })
      updateEntry(scope, 'feature', 'B', { status: 'archived' })
      deleteEntry(scope, 'feature', 'C')
    })
    expect(await byWords('basket')).toEqual(['D'])
    expect(await byWords('trolley')).toEqual(['A'])
    expect(await byWords('basket', { kind: 'workflow' })).toEqual(['F'])
  })

  test("a task's proposals are found by that task alone", async () => {
    const { add, byWords, keys, call, scope } = await openTree()
    const { id: taskId } = await call('task.create', { projectId: scope.projectId, title: 'Shop' })
    for (const key of ['A', 'B']) add(key, 'Basket')
    add('C', 'Basket of fruit', {}, taskId)
    transaction(() => {
      updateEntry({ ...scope, taskId }, 'feature', 'A', { name: 'Trolley' })
      deleteEntry({ ...scope, taskId }, 'feature', 'B')
    })
    expect(await byWords('basket', { taskId })).toEqual(['C'])
    expect(await byWords('basket')).toEqual(['A', 'B'])
    expect(await keys('apples and pears', { taskId })).toEqual(['C', 'A'])
  })
})

/** An endpoint for which cats and kittens mean the same, and everything else means something else. */
async function startEndpoint() {
  const endpoint = { url: '', status: 200, requests: [], held: Promise.resolve() }
  const answer = async (request, response) => {
    const { model, input } = await json(request)
    const key = request.headers.authorization
    endpoint.requests.push({ model, input, key })
    if (input.length > 1) await endpoint.held
    const data = input.map((text, index) => ({ index, embedding: /cat|kitten/.test(text) ? [2, 0] : [0, 2] }))
    response
      .writeHead(endpoint.status)
      .end(JSON.stringify(endpoint.status === 200 ? { data: data.reverse() } : { key }))
  }
  const server = createServer((request, response) => void answer(request, response))
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve))
  onTestFinished(() => server.close().closeAllConnections())
  endpoint.url = `http://127.0.0.1:${server.address().port}/v1/embeddings`
  return endpoint
}

describe('with an endpoint', () => {
  test('each text is embedded once, and keywords answer while the endpoint fails', async () => {
    const endpoint = await startEndpoint()
    const tree = await openTree({
      FT_EMBEDDING_ENDPOINT: endpoint.url,
      FT_EMBEDDING_API_KEY: 'from-environment',
    })
    tree.add('A', 'Dog')
    tree.add('B', 'Cat')
    expect(await tree.keys('kitten')).toEqual(['B', 'A'])
    await tree.restart()
    expect(await tree.keys('kitten')).toEqual(['B', 'A'])
    expect(endpoint.requests.flatMap(({ input }) => input).sort((a, b) => a.localeCompare(b))).toEqual([
      'cat',
      'dog',
      'kitten',
      'kitten',
    ])
    expect(endpoint.requests[0]).toMatchObject({
      key: 'Bearer from-environment',
      model: 'openai/text-embedding-3-small',
    })

    endpoint.status = 401
    const found = await tree.search('dog')
    expect(found).toMatchObject({
      entries: [{ key: 'A' }],
      degraded: expect.stringContaining('401. Check the key'),
    })
    expect(JSON.stringify(found)).not.toContain('from-environment')
    endpoint.status = 200
    expect((await tree.search('dog')).degraded).toBeNull()
  })

  test('a large backlog is not waited for', async () => {
    const endpoint = await startEndpoint()
    const { promise, resolve } = Promise.withResolvers()
    endpoint.held = promise
    const { add, search, until } = await openTree({ FT_EMBEDDING_ENDPOINT: endpoint.url })
    for (let at = 0; at < 400; at++) add(`DOG.${at}`, `Dog ${at}`)
    add('CAT', 'Cat')
    expect(await search('cat')).toMatchObject({
      entries: [{ key: 'CAT' }],
      degraded: expect.stringContaining('under way'),
    })
    resolve()
    await until(async () => (await search('kitten')).degraded === null)
    expect((await search('kitten')).entries[0].key).toBe('CAT')
  })

  test('a key goes only to the endpoint that it was given for, and is neither shown nor stored as typed', async () => {
    const [ofEnvironment, first, second] = await Promise.all([
      startEndpoint(),
      startEndpoint(),
      startEndpoint(),
    ])
    const { call } = await openTree({
      FT_EMBEDDING_ENDPOINT: ofEnvironment.url,
      FT_EMBEDDING_API_KEY: 'from-environment',
      MINE: 'mine',
    })
    const keySentTo = async (endpoint, input) => {
      await call('search.setEndpoint', { url: endpoint.url, model: '', ...input })
      await call('search.try')
      return endpoint.requests.at(-1).key
    }
    await expect(keySentTo(first, { key: 'typed' })).rejects.toThrow('no keychain')
    await expect(keySentTo(first, { key: '$FT_EMBEDDING_API_KEY' })).rejects.toThrow('Use another variable')
    await expect(keySentTo({ url: 'nonsense' }, {})).rejects.toThrow('http or https')
    expect((await call('search.settings')).chosenBy).toBe('environment')
    expect(await keySentTo(first, {})).toBeUndefined()
    await expect(keySentTo(first, { key: '$UNSET' })).rejects.toThrow('$UNSET is not set')
    expect(await keySentTo(first, { key: '$MINE' })).toBe('Bearer mine')

    setKeychain({
      encrypt: (text) => Buffer.from(text).reverse(),
      decrypt: (sealed) => sealed.reverse().toString(),
    })
    expect(await keySentTo(first, { key: 'typed' })).toBe('Bearer typed')
    expect(await keySentTo(first, { model: 'another' })).toBe('Bearer typed')
    expect((await call('search.settings')).key).toEqual({ kept: 'keychain' })
    expect(all(db.selectFrom('secrets').selectAll())).toEqual([
      { name: 'embedding', variable: null, sealed: Buffer.from('depyt') },
    ])
    expect(await keySentTo(second, {})).toBeUndefined()

    await keySentTo(second, { key: 'typed' })
    await call('search.clearEndpoint')
    await call('search.try')
    expect(ofEnvironment.requests.map(({ key }) => key)).toEqual(['Bearer from-environment'])
  })
})
