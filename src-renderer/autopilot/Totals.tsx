import { clsx } from 'clsx'
import type { ReactElement } from 'react'
import type { Night } from '#shared/autopilot.ts'
import { dollars } from '#shared/format.ts'
import { useNow } from '../ui/useNow.ts'

const COMPACT = new Intl.NumberFormat('en', { notation: 'compact' })

/** "7 h 40 min". */
function hoursAndMinutes(minutes: number): string {
  const [hours, rest] = [Math.floor(minutes / 60), Math.floor(minutes % 60)]
  return [hours > 0 && `${hours} h`, rest > 0 && `${rest} min`].filter(Boolean).join(' ') || '<1 min'
}

interface MeterProps {
  label: string
  value: number
  max: number
  format: (value: number) => string
  /** Reaching the end is the aim, where for the others it is a limit. */
  isGoal?: boolean
}

function Meter({ label, value, max, format, isGoal }: MeterProps): ReactElement {
  const limitColour = value >= max ? 'bg-fail' : 'bg-muted'
  return (
    <div role="group" aria-label={label} className="flex-1 rounded-lg border bg-surface px-3 py-2.5">
      <p className="text-xs font-medium text-muted">{label}</p>
      <p className="whitespace-nowrap text-muted tabular-nums">
        <span className="text-lg font-semibold text-text">{format(value)}</span> of {format(max)}
      </p>
      <div className="mt-1.5 h-0.75 overflow-hidden rounded-full bg-line">
        <div
          className={clsx('h-full', isGoal ? 'bg-pass' : limitColour)}
          style={{ width: `${(100 * value) / max}%` }}
        />
      </div>
    </div>
  )
}

export function Totals({ night }: { night: Night }): ReactElement {
  const { items, spent, settings, startedAt, endedAt } = night
  const now = useNow()
  const landed = items.filter(({ state }) => state === 'landed').length
  const minutes = Math.max(0, (endedAt ?? now) - startedAt) / 60_000
  return (
    <div className="flex gap-2.5">
      <Meter isGoal label="Landed" value={landed} max={items.length} format={String} />
      <Meter label="Time" value={minutes} max={settings.limitMinutes} format={hoursAndMinutes} />
      <Meter label="Spent" value={spent.costUsd ?? 0} max={settings.limitUsd} format={dollars} />
      {spent.unpriced > 0 && (
        <Meter
          label="Tokens with no price"
          value={spent.unpriced}
          max={settings.limitTokens}
          format={(tokens) => COMPACT.format(tokens)}
        />
      )}
    </div>
  )
}
