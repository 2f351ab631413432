import { clsx } from 'clsx'
import { Braces, File, GitCommitHorizontal, type LucideIcon } from 'lucide-react'
import type { ReactElement, ReactNode } from 'react'
import { counted, shortId } from '#shared/format.ts'
import type { EntryDetail, EntryKind, EntryLink } from '#shared/tree.ts'
import { Capped } from '../ui/Capped.tsx'
import { Badge, Section } from '../ui/layout.tsx'
import { Markdown } from '../ui/Markdown.tsx'
import { onDemand } from '../ui/onDemand.tsx'
import { FeatureTasks } from './FeatureTasks.tsx'
import { LinkLine } from './links.tsx'

const WorkflowPicture = onDemand(async () => (await import('./WorkflowPicture.tsx')).WorkflowPicture)

/** A picture of more says less than their list. */
const MAX_PICTURED = 16

/** Leaves itself out when it is empty. */
function List<Item>({
  title,
  items,
  children,
}: {
  title: string
  items: Item[]
  children: (item: Item, index: number) => ReactNode
}): ReactNode {
  return (
    items.length > 0 && (
      <Section title={title}>
        <Capped items={items}>{children}</Capped>
      </Section>
    )
  )
}

function Prose({ title, text }: { title: string; text: string }): ReactNode {
  return (
    text && (
      <Section title={title}>
        <Markdown>{text}</Markdown>
      </Section>
    )
  )
}

function Verbatim({ title, text }: { title: string; text: string }): ReactElement {
  return (
    <Section title={title}>
      <pre tabIndex={0} className="max-h-80 overflow-auto rounded-lg bg-sunken p-3">
        {text}
      </pre>
    </Section>
  )
}

interface Code {
  icon: LucideIcon
  text: string
  title?: string
  gone?: boolean
}

function codeLine({ icon: Icon, text, title, gone }: Code, index: number): ReactElement {
  return (
    <p key={index} title={title} className="flex items-start gap-2">
      <Icon className="mt-0.5 text-muted" />
      <code className={clsx('flex-1 wrap-anywhere', gone && 'text-muted line-through')}>{text}</code>
      {gone && <Badge tone="needs">Gone</Badge>}
    </p>
  )
}

export function Overview({ detail }: { detail: EntryDetail }): ReactElement {
  const { entry, parent, children, uses, usedBy, workflows } = detail
  const { projectId, kind, gone } = entry
  const links = (title: string, of: EntryKind, items: EntryLink[]): ReactElement => (
    <List title={title} items={items}>
      {(link) => <LinkLine key={link.key} projectId={projectId} kind={of} link={link} />}
    </List>
  )
  const missing = { files: new Set(gone.files), symbols: new Set(gone.symbols) }
  const code = [
    ...entry.files.map((text) => ({ icon: File, text, gone: missing.files.has(text) })),
    ...entry.symbols.map(({ name, location }) => ({
      icon: Braces,
      text: name,
      title: location ?? undefined,
      gone: missing.symbols.has(name),
    })),
  ].sort((a, b) => Number(b.gone) - Number(a.gone))
  const commits = entry.commits
    .toReversed()
    .map((commit) => ({ icon: GitCommitHorizontal, text: shortId(commit), title: commit }))
  const isPictured = kind === 'workflow' && uses.length > 0 && uses.length <= MAX_PICTURED
  const ready = uses.filter(({ status }) => status === 'active').length

  return (
    <div className="@container flex flex-col gap-5">
      {kind === 'feature' && <FeatureTasks detail={detail} />}
      <Prose title="Purpose" text={entry.purpose} />
      <Prose title="Technical notes" text={entry.technicalNotes} />
      <List title="Steps" items={entry.steps}>
        {(step, index) => (
          <p key={index} className="flex gap-2 wrap-anywhere">
            <Badge className="min-w-5 justify-center tabular-nums">{index + 1}</Badge>
            {step}
          </p>
        )}
      </List>
      {isPictured && (
        <Section title={`Depends on · ${ready} of ${counted(uses.length, 'feature')} ready`}>
          <WorkflowPicture detail={detail} />
        </Section>
      )}
      <div className="flex gap-x-8 gap-y-5 not-has-[section]:hidden @max-xl:flex-col *:flex *:min-w-0 *:flex-1 *:flex-col *:gap-5 *:empty:hidden">
        <div>
          {!isPictured && links(kind === 'feature' ? 'Uses' : 'Depends on', 'feature', uses)}
          {links('Used by', 'feature', usedBy)}
          {links('Part of', kind, parent ? [parent] : [])}
          {links('Contains', kind, children)}
        </div>
        <div>
          <List title="Workflows" items={workflows}>
            {(link) => (
              <LinkLine key={link.key} projectId={projectId} kind="workflow" link={link}>
                {link.readiness === 'broken' ? (
                  <span className="text-fail">Broken</span>
                ) : (
                  `${link.ready} of ${link.total} ready`
                )}
              </LinkLine>
            )}
          </List>
          <List title="Files and symbols" items={code}>
            {codeLine}
          </List>
          <List title="Commits" items={commits}>
            {codeLine}
          </List>
        </div>
      </div>
      {entry.mermaid && <Verbatim title="Diagram, as Mermaid text" text={entry.mermaid} />}
      {Object.keys(entry.extra).length > 0 && (
        <Verbatim title="Also imported" text={JSON.stringify(entry.extra, null, 2)} />
      )}
    </div>
  )
}
