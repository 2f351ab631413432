import { dollars } from '#shared/format.ts'
import { raise } from '../decisions/decisions.ts'
import type { Task } from '../store/tables.ts'
import { spentOn } from './facts.ts'

export function isOverLimit({ id, spendLimitUsd }: Task): boolean {
  return spendLimitUsd !== null && (spentOn(id).costUsd ?? 0) >= spendLimitUsd
}

export function raiseSpending(task: Task): void {
  const spent = spentOn(task.id).costUsd ?? 0
  const limit = task.spendLimitUsd ?? 0
  const limitUsd = Math.ceil((spent + (limit || 1)) * 100) / 100
  raise(task.id, {
    kind: 'notice',
    title: 'The spending limit is reached',
    why: `The task has cost ${dollars(spent)}, and its limit is ${dollars(limit)}.`,
    options: [
      { label: `Raise it to ${dollars(limitUsd)}`, choice: { action: 'raise_limit', limitUsd } },
      { label: 'Stop', choice: { action: 'stop' } },
    ],
  })
}
