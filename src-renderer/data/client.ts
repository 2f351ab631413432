import { QueryClient, useQuery, type UseQueryOptions, type UseQueryResult } from '@tanstack/react-query'
import type { Bridge, Input, MethodName, Result } from '#shared/contract/index.ts'
import { messageOf } from '#shared/problem.ts'
import { toast } from '../ui/toasts.tsx'

declare global {
  interface Window {
    forge: Bridge
  }
}

/** Nothing goes stale by itself: the change feed says what to patch or read again. */
export const queries = new QueryClient({
  defaultOptions: {
    queries: { staleTime: Infinity, retry: false, networkMode: 'always' },
    mutations: { networkMode: 'always' },
  },
})

export async function call<M extends MethodName>(method: M, input: Input<M>): Promise<Result<M>> {
  const reply = await window.forge.call(method, input)
  if (!reply.ok) throw new Error(reply.message)
  return reply.value as Result<M>
}

/** Calls from an event handler. A failure is shown as a toast, and `then` runs only on success. */
export function act<M extends MethodName>(
  method: M,
  input: Input<M>,
  then?: (result: Result<M>) => void,
): void {
  call(method, input).then(then, (error: unknown) => toast({ text: messageOf(error), tone: 'fail' }))
}

/** A read as the cache holds it. */
export interface Read<Value> {
  queryKey: unknown[]
  queryFn: () => Promise<Value>
}

export function readOf<M extends MethodName>(method: M, input: Input<M>): Read<Result<M>> {
  return { queryKey: [method, input], queryFn: () => call(method, input) }
}

/** Reads through the cache. */
export function useRead<M extends MethodName>(
  method: M,
  input: Input<M>,
  options?: Omit<UseQueryOptions<Result<M>>, 'queryKey' | 'queryFn'>,
): UseQueryResult<Result<M>> {
  return useQuery<Result<M>>({ ...readOf(method, input), ...options })
}
