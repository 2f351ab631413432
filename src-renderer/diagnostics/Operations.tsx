import { keepPreviousData } from '@tanstack/react-query'
import { ChevronLeft, ChevronRight, RotateCw } from 'lucide-react'
import { type ReactElement, useState } from 'react'
import type { OperationRow } from '#shared/contract/diagnostics.ts'
import { age } from '#shared/format.ts'
import { openTask } from '../app/route.ts'
import { act, useRead } from '../data/client.ts'
import { Button, IconButton } from '../ui/Button.tsx'
import { Disclosure } from '../ui/Disclosure.tsx'
import { Badge, Notice, type Tone } from '../ui/layout.tsx'
import { Panel } from '../ui/Panel.tsx'
import { useNow } from '../ui/useNow.ts'

const PAGE = 20

const STATES: Record<OperationRow['state'], { label: string; tone: Tone }> = {
  pending: { label: 'Waiting', tone: 'plain' },
  running: { label: 'Running', tone: 'working' },
  succeeded: { label: 'Done', tone: 'plain' },
  failed: { label: 'Failed', tone: 'fail' },
  cancelled: { label: 'Cancelled', tone: 'plain' },
}

function Row({ row, now }: { row: OperationRow; now: number }): ReactElement {
  const { id, kind, state, attempts, failure, createdAt, project, task, mayRetry } = row
  const [message, ...output] = state === 'failed' && failure ? failure.split('\n') : []
  return (
    <li className="flex flex-col gap-1.5 py-1.5 first:pt-0 last:pb-0">
      <div className="flex h-6.5 items-center gap-2.5">
        <span className="flex w-17 shrink-0">
          <Badge tone={STATES[state].tone}>{STATES[state].label}</Badge>
        </span>
        <span className="w-16 shrink-0 capitalize">{kind}</span>
        <span className="flex min-w-0 flex-1 gap-2">
          {task && (
            <button
              type="button"
              className="truncate hover:underline"
              onClick={() => openTask(task, 'activity')}
            >
              #{task.number} {task.title}
            </button>
          )}
          <span className="max-w-40 shrink-0 truncate text-muted">{project}</span>
        </span>
        {mayRetry && (
          <Button size="small" icon={RotateCw} onClick={() => act('operation.retry', { operationId: id })}>
            Retry
          </Button>
        )}
        <span title={new Date(createdAt).toLocaleString()} className="text-sm whitespace-nowrap text-muted">
          {attempts > 1 && `${attempts} attempts · `}
          {age(now - createdAt)} ago
        </span>
      </div>
      {message && <p className="text-sm wrap-anywhere text-fail">{message}</p>}
      {output.length > 0 && (
        <Disclosure summary="Output" className="text-sm text-muted hover:text-text">
          <pre
            tabIndex={0}
            className="mt-1 max-h-60 overflow-auto rounded-md bg-sunken p-2 font-mono text-sm wrap-anywhere whitespace-pre-wrap"
          >
            {output.join('\n').trim()}
          </pre>
        </Disclosure>
      )}
    </li>
  )
}

export function Operations(): ReactElement {
  const [offset, setOffset] = useState(0)
  const options = { staleTime: 0, placeholderData: keepPreviousData }
  const { data, error } = useRead('diagnostics.operations', { offset, limit: PAGE }, options)
  const now = useNow()
  const pages = data && (data.total > PAGE || offset > 0) && (
    <>
      <span className="text-sm text-muted tabular-nums">
        {offset + 1}–{Math.min(offset + PAGE, data.total)} of {data.total}
      </span>
      <IconButton
        label="Previous page"
        icon={ChevronLeft}
        disabled={offset === 0}
        onClick={() => setOffset(offset - PAGE)}
      />
      <IconButton
        label="Next page"
        icon={ChevronRight}
        disabled={offset + PAGE >= data.total}
        onClick={() => setOffset(offset + PAGE)}
      />
    </>
  )
  return (
    <Panel
      title="Operations"
      action={
        <>
          {data && data.failed > 0 && <Badge tone="fail">{data.failed} failed</Badge>}
          {pages}
        </>
      }
    >
      {error && <Notice tone="fail">{error.message}</Notice>}
      {data?.total === 0 && (
        <p className="text-muted">Start a task, and each step that Forge takes for it is listed here.</p>
      )}
      {data && data.total > 0 && (
        <ul className="divide-y">
          {data.rows.map((row) => (
            <Row key={row.id} row={row} now={now} />
          ))}
        </ul>
      )}
    </Panel>
  )
}
