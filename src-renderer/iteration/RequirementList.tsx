import { CircleSmall } from 'lucide-react'
import type { ReactElement } from 'react'
import type { Requirements } from '#shared/iteration.ts'
import { useRead } from '../data/client.ts'
import { Section } from '../ui/layout.tsx'

/** What the feature's diff is judged by. A fast Iteration has only its request. */
export function RequirementList({ taskId, request }: { taskId: number; request: string }): ReactElement {
  const latest = useRead('plan.revisions', { taskId, subject: 'requirements' }).data?.at(-1)
  const content = latest?.content as Requirements | undefined
  return (
    <Section title={content ? 'Requirements' : 'Request'}>
      <p className="wrap-anywhere whitespace-pre-wrap">{content?.summary ?? request}</p>
      {content?.requirements.map(({ type, text }, index) => (
        <p key={index} className="flex gap-1.5 wrap-anywhere">
          <CircleSmall className="mt-0.5 text-muted" />
          <span>
            {text} {type === 'non_functional' && <span className="text-sm text-muted">Non-functional</span>}
          </span>
        </p>
      ))}
    </Section>
  )
}
