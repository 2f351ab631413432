import { clsx } from 'clsx'
import type { ReactElement } from 'react'
import type { Day } from '#shared/contract/insights.ts'

interface ChartProps {
  title: string
  days: Day[]
  field: Exclude<keyof Day, 'start'>
  /** The class that colours the bars. */
  colour: string
  format: (value: number) => string
}

const dateOf = (day?: Day): string =>
  new Date(day?.start ?? 0).toLocaleDateString([], { day: 'numeric', month: 'short' })

/** A bar for each day, under the total. */
export function Chart({ title, days, field, colour, format }: ChartProps): ReactElement {
  const values = days.map((day) => day[field])
  const highest = Math.max(...values)
  return (
    <section aria-label={title} className="flex min-w-0 flex-col rounded-lg border bg-surface p-4">
      <h2 className="text-sm text-muted">{title}</h2>
      <p className="text-xl font-semibold">{format(values.reduce((sum, value) => sum + value))}</p>
      <p className="h-4 text-right text-xs text-muted">{highest > 0 && `Highest day: ${format(highest)}`}</p>
      <ol className="mt-1 flex h-28 gap-px border-b">
        {days.map((day) => {
          const label = `${dateOf(day)}: ${format(day[field])}`
          return (
            <li
              key={day.start}
              aria-label={label}
              title={label}
              className="flex flex-1 items-end justify-center hover:bg-sunken"
            >
              {day[field] > 0 && (
                <div
                  className={clsx('min-h-0.5 w-4/5 rounded-t-xs', colour)}
                  style={{ height: `${(100 * day[field]) / highest}%` }}
                />
              )}
            </li>
          )
        })}
      </ol>
      <p className="mt-1 flex justify-between text-xs text-muted">
        <span>{dateOf(days[0])}</span>
        <span>Today</span>
      </p>
    </section>
  )
}
