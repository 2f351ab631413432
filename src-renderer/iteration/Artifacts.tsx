import { FileText } from 'lucide-react'
import type { ReactElement, ReactNode } from 'react'
import type { IterationDetail } from '#shared/iteration.ts'
import { useRead } from '../data/client.ts'
import { Disclosure } from '../ui/Disclosure.tsx'
import { Badge, Empty } from '../ui/layout.tsx'
import { Markdown } from '../ui/Markdown.tsx'

interface SheetProps {
  name: string
  summary: string
  category?: string
  children: ReactNode
}

function Sheet({ name, summary, category, children }: SheetProps): ReactElement {
  return (
    <Disclosure
      className="px-3 py-2 hover:bg-sunken"
      summary={
        <>
          <span className="max-w-1/2 shrink-0 truncate font-medium">{name}</span>
          <span className="flex-1 truncate text-muted">{summary}</span>
          {category && <Badge>{category}</Badge>}
        </>
      }
    >
      <div className="max-w-180 px-8.5 pt-1 pb-4">{children}</div>
    </Disclosure>
  )
}

/** The analysis, the research, and whatever else the stages kept. */
export function Artifacts({
  iteration: { taskId, artifacts, fast },
}: {
  iteration: IterationDetail
}): ReactElement {
  const results = [
    { name: 'Analysis', revision: useRead('plan.revisions', { taskId, subject: 'analysis' }).data?.at(-1) },
    { name: 'Research', revision: useRead('plan.revisions', { taskId, subject: 'research' }).data?.at(-1) },
  ]
  if (artifacts.length === 0 && results.every(({ revision }) => !revision)) {
    return (
      <Empty icon={FileText} title="No artifacts">
        {fast
          ? 'A fast iteration goes straight to one task.'
          : 'The analysis, the research and any design documents appear here as the agent hands them in.'}
      </Empty>
    )
  }
  return (
    <div className="min-h-0 flex-1 divide-y overflow-y-auto">
      {results.map(
        ({ name, revision }) =>
          revision && (
            <Sheet key={name} name={name} summary={revision.markdown.split('\n', 1).join()}>
              <Markdown>{revision.markdown}</Markdown>
            </Sheet>
          ),
      )}
      {artifacts.map(({ id, format, content, ...artifact }) => (
        <Sheet key={id} {...artifact}>
          {format === 'md' ? (
            <Markdown>{content}</Markdown>
          ) : (
            <pre className="wrap-anywhere whitespace-pre-wrap">{content}</pre>
          )}
        </Sheet>
      ))}
    </div>
  )
}
