import type { ReactElement } from 'react'
import type { EntryDetail } from '#shared/tree.ts'
import { Section } from '../ui/layout.tsx'
import { Markdown } from '../ui/Markdown.tsx'

export function Overview({ detail: { entry } }: { detail: EntryDetail }): ReactElement {
  return (
    <Section title="Technical notes">
      <Markdown>{entry.technicalNotes}</Markdown>
    </Section>
  )
}
