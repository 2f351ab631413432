import { keepPreviousData } from '@tanstack/react-query'
import { ChartColumn } from 'lucide-react'
import { type ReactElement, useState } from 'react'
import type { FirstTries } from '#shared/contract/insights.ts'
import { dollars, duration } from '#shared/format.ts'
import { useRead } from '../data/client.ts'
import { Empty, Notice, TopBar } from '../ui/layout.tsx'
import { Panel } from '../ui/Panel.tsx'
import { Segments } from '../ui/Segments.tsx'
import { Chart } from './Chart.tsx'

const PERIODS = ['7', '30', '90'].map((value) => ({ value, label: `${value} days` }))

/** Summed over tasks, so days would mislead. */
const time = (ms: number): string => (ms < 3600_000 ? duration(ms) : `${(ms / 3600_000).toFixed(1)} h`)

function Share({ passed, of }: FirstTries['checks']): ReactElement {
  if (of === 0) return <td className="text-muted">None yet</td>
  const percent = Math.round((100 * passed) / of)
  return (
    <td>
      <div className="flex items-center gap-2 pr-6">
        <div className="h-1.5 flex-1 rounded-full bg-sunken">
          <div className="h-full rounded-full bg-pass" style={{ width: `${percent}%` }} />
        </div>
        <span className="w-28 tabular-nums">
          {percent}%{' '}
          <span className="text-muted">
            ({passed} of {of})
          </span>
        </span>
      </div>
    </td>
  )
}

function Agents({ agents }: { agents: FirstTries[] }): ReactElement {
  if (agents.length === 0) return <p className="text-muted">No agent has made a revision in this time.</p>
  return (
    <table className="w-full table-fixed text-left [&_td]:py-1.5">
      <thead className="text-sm text-muted [&_th]:font-medium">
        <tr>
          <th className="w-1/4">Agent</th>
          <th>Passed the checks</th>
          <th>Approved by you</th>
        </tr>
      </thead>
      <tbody>
        {agents.map(({ agent, checks, review }) => (
          <tr key={agent}>
            <td className="truncate font-medium">{agent}</td>
            <Share {...checks} />
            <Share {...review} />
          </tr>
        ))}
      </tbody>
    </table>
  )
}

export function InsightsScreen({ projectId }: { projectId: number }): ReactElement {
  const [period, setPeriod] = useState('30')
  const { data, error } = useRead(
    'insights',
    { projectId, days: Number(period) },
    { placeholderData: keepPreviousData, refetchOnMount: 'always' },
  )
  const isEmpty = data?.days.every(({ landed, workingMs, waitingMs }) => landed + workingMs + waitingMs === 0)
  return (
    <>
      <TopBar>
        <h1 className="flex-1 font-semibold">Insights</h1>
        <Segments label="Period" value={period} options={PERIODS} onChange={setPeriod} />
      </TopBar>
      {error && (
        <Notice tone="fail" className="m-3">
          {error.message}
        </Notice>
      )}
      {isEmpty && (
        <Empty icon={ChartColumn} title="Nothing to chart yet">
          <p>
            Start a task on the board. What lands, what it costs and how long it waits for you will show here.
          </p>
        </Empty>
      )}
      {data && !isEmpty && (
        <div tabIndex={0} className="min-h-0 flex-1 overflow-y-auto">
          <div className="mx-auto grid max-w-5xl grid-cols-2 gap-4 p-6">
            <Chart title="Tasks landed" days={data.days} field="landed" colour="bg-pass" format={String} />
            <Chart
              title="Cost, where agents report it"
              days={data.days}
              field="costUsd"
              colour="bg-muted"
              format={dollars}
            />
            <Chart
              title="Agents at work"
              days={data.days}
              field="workingMs"
              colour="bg-working"
              format={time}
            />
            <Chart
              title="Waiting for you"
              days={data.days}
              field="waitingMs"
              colour="bg-needs"
              format={time}
            />
            <div className="col-span-2">
              <Panel title="At the first try">
                <Agents agents={data.agents} />
              </Panel>
            </div>
          </div>
        </div>
      )}
    </>
  )
}
