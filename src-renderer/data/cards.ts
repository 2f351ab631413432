import { keepPreviousData, skipToken, useQuery, type UseQueryResult } from '@tanstack/react-query'
import type { Board, Card } from '#shared/task.ts'
import { call, queries, type Read } from './client.ts'

const BATCH_SIZE = 500

let batch: { ids: number[]; cards: Promise<Card[]> } | undefined

/** The cards that scroll into view together are read in one call. */
async function readCard(id: number): Promise<Card> {
  if (!batch || batch.ids.length === BATCH_SIZE) {
    const ids: number[] = []
    const cards = Promise.resolve().then(() => {
      batch = undefined
      return call('cards', { ids })
    })
    batch = { ids, cards }
  }
  batch.ids.push(id)
  const card = (await batch.cards).find((found) => found.id === id)
  if (!card) throw new Error('This task no longer exists.')
  return card
}

/** What `select` leaves out of the card causes no render when it changes. */
export function useCard(id: number, select?: (card: Card) => Card): Card | undefined {
  return useQuery({ queryKey: ['card', id], queryFn: () => readCard(id), select }).data
}

export function cachedCard(id: number): Card | undefined {
  return queries.getQueryData(['card', id])
}

export function cacheCard(card: Card): void {
  queries.setQueryData(['card', card.id], card)
}

export function useTaskKind(id: number | null): Card['kind'] | undefined {
  const queryFn = id === null ? skipToken : () => readCard(id)
  return useQuery({ queryKey: ['card', id], queryFn, select: ({ kind }: Card) => kind }).data
}

export function useIsTaskGone(id: number | null): boolean {
  return useQuery({ queryKey: ['card', id], queryFn: id === null ? skipToken : () => readCard(id) }).isError
}

export function boardRead(projectId: number, filter = '', featureId?: number): Read<Board> {
  return {
    queryKey: ['board', { projectId, filter, featureId }],
    async queryFn() {
      const board = await call('board', { projectId, filter, featureId })
      board.cards.forEach(cacheCard)
      return board
    },
  }
}

/** The last board stays while that of a new filter is read. */
export function useBoard(projectId: number, filter: string, featureId?: number): UseQueryResult<Board> {
  return useQuery({ ...boardRead(projectId, filter, featureId), placeholderData: keepPreviousData })
}
