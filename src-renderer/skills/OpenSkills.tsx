import type { ReactNode } from 'react'
import { STATUS_LABELS } from '#shared/task.ts'
import { openTask } from '../app/route.ts'
import { useRead } from '../data/client.ts'
import { Section } from '../ui/layout.tsx'
import { StatusIcon } from '../ui/status.tsx'

/** The bootstraps and brainstorms under way, which no board shows. */
export function OpenSkills({ projectId }: { projectId: number }): ReactNode {
  const open = useRead('skill.list', { projectId }).data?.filter(({ status }) => status !== 'done') ?? []
  if (open.length === 0) return null
  return (
    <Section title="Under way">
      <div className="flex max-h-32 flex-col gap-1.5 overflow-y-auto">
        {open.map((card) => (
          <button
            key={card.id}
            type="button"
            onClick={() => openTask(card)}
            className="group flex items-center gap-1.5 text-left"
          >
            <StatusIcon status={card.status} />
            <span className="flex-1 truncate group-hover:underline">{card.title}</span>
            <span className="text-sm text-muted">{STATUS_LABELS[card.status]}</span>
          </button>
        ))}
      </div>
    </Section>
  )
}
