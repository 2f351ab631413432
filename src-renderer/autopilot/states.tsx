import { clsx } from 'clsx'
import type { ReactElement } from 'react'
import type { ItemState, NightRole } from '#shared/autopilot.ts'

export const ROLE_LABELS: Record<NightRole, string> = {
  implementer: 'Implementer',
  tester: 'Tester',
  reviewer: 'Reviewer',
}

/** What each try goes through, in order. */
const STAGES = new Map<ItemState, string>([
  ['implementing', ROLE_LABELS.implementer],
  ['checking', 'Forge’s checks'],
  ['testing', ROLE_LABELS.tester],
  ['reviewing', ROLE_LABELS.reviewer],
  ['landing', 'Landing'],
])

export const AT_WORK = [...STAGES.keys()]

export function Stages({ state }: { state: ItemState }): ReactElement {
  const now = AT_WORK.indexOf(state)
  return (
    <ol aria-label="Stages" className="grid grid-cols-5 gap-1 text-sm">
      {[...STAGES.values()].map((label, at) => (
        <li
          key={label}
          aria-current={at === now ? 'step' : undefined}
          className={clsx(
            'truncate border-t-3 pt-1',
            at < now && 'border-pass',
            at === now && 'border-working text-working',
            at > now && 'text-muted',
          )}
        >
          {label}
        </li>
      ))}
    </ol>
  )
}
