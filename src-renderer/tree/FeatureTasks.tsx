import { Play } from 'lucide-react'
import type { ReactElement } from 'react'
import { age } from '#shared/format.ts'
import { taskNumbers } from '#shared/rules.ts'
import { type Card, STATUS_LABELS, type TaskLink } from '#shared/task.ts'
import type { EntryDetail } from '#shared/tree.ts'
import { openTask } from '../app/route.ts'
import { useCard } from '../data/cards.ts'
import { Button } from '../ui/Button.tsx'
import { Capped } from '../ui/Capped.tsx'
import { Section } from '../ui/layout.tsx'
import { StatusIcon } from '../ui/status.tsx'
import { useNow } from '../ui/useNow.ts'
import { startTask } from './entryActions.tsx'

function standing({ status, facts, agent, since, landedCommit }: Card, now: number): string {
  if (landedCommit) return 'Landed'
  if (status === 'working')
    return `${facts.mode === 'agent' ? (agent ?? 'Working') : 'By hand'} · ${age(now - since)}`
  if (facts.waitsFor.length === 0 || status === 'cancelled') return STATUS_LABELS[status]
  return `${status === 'queued' ? 'Waits for' : 'After'} ${taskNumbers(facts.waitsFor)}`
}

function TaskLine({ link }: { link: TaskLink }): ReactElement {
  const card = useCard(link.id)
  const now = useNow()
  const { status, number, title } = card ?? link
  return (
    <button
      type="button"
      onClick={() => card && openTask(card)}
      className="group flex items-center gap-1.5 text-left"
    >
      <StatusIcon status={status} />
      <span className="text-muted">#{number}</span>
      <span className="flex-1 truncate group-hover:underline">{title}</span>
      <span className="max-w-[45%] truncate text-sm text-muted">{card && standing(card, now)}</span>
    </button>
  )
}

export function FeatureTasks({ detail: { entry, tasks, progress } }: { detail: EntryDetail }): ReactElement {
  const start = entry.status !== 'archived' && (
    <Button
      look="quiet"
      size="small"
      icon={Play}
      className="-mr-2"
      onClick={() => startTask(entry.projectId, entry.id)}
    >
      Start a task
    </Button>
  )
  return (
    <Section
      title={progress.total > 0 ? `Tasks · ${progress.done} of ${progress.total} done` : 'Tasks'}
      action={start}
    >
      <div className="flex flex-col gap-2 rounded-lg border p-2.5">
        <Capped items={tasks}>{(link) => <TaskLine key={link.id} link={link} />}</Capped>
        {tasks.length === 0 && (
          <p className="text-muted">None yet. A task that lands records its commit and files here.</p>
        )}
      </div>
    </Section>
  )
}
