import type { ReactNode } from 'react'
import { counted } from '#shared/format.ts'
import type { Candidate } from '#shared/review.ts'
import type { Card } from '#shared/task.ts'
import { useRead } from '../data/client.ts'
import { Capped } from '../ui/Capped.tsx'
import { Section } from '../ui/layout.tsx'
import { LinkLine } from './links.tsx'

/** The features whose files a candidate changes, and the workflows that depend on them. */
export function Touches({
  card: { id, projectId },
  candidate,
}: {
  card: Card
  candidate: Candidate
}): ReactNode {
  const impact = useRead('tree.impact', { taskId: id, from: candidate.base, to: candidate.commit }).data
  if (!impact?.features.length) return null
  return (
    <Section title="What this touches">
      <Capped items={impact.features} first={6}>
        {(link) => (
          <LinkLine key={link.key} projectId={projectId} kind="feature" link={link}>
            {link.usedBy > 0
              ? `used by ${counted(link.usedBy, 'feature')}`
              : counted(link.files.length, 'file')}
          </LinkLine>
        )}
      </Capped>
      <Capped items={impact.workflows} first={6}>
        {(link) => (
          <LinkLine key={link.key} projectId={projectId} kind="workflow" link={link}>
            workflow
          </LinkLine>
        )}
      </Capped>
    </Section>
  )
}
