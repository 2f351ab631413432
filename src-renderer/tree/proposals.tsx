import { clsx } from 'clsx'
import { Check, TriangleAlert, X } from 'lucide-react'
import type { ReactElement, ReactNode } from 'react'
import { FIELD_LABELS, type Proposal, type Values } from '#shared/tree.ts'
import { confirmLoss } from '../app/confirm.tsx'
import { act, call, useRead } from '../data/client.ts'
import { IconButton } from '../ui/Button.tsx'
import { Capped } from '../ui/Capped.tsx'
import { Disclosure } from '../ui/Disclosure.tsx'
import { Badge, Section } from '../ui/layout.tsx'
import { warn } from './conflicts.tsx'
import { textOf } from './values.ts'

const ACTIONS = { add: 'New', update: 'Changed', delete: 'Deleted' }
const VALUE =
  'max-h-40 overflow-y-auto rounded px-1.5 py-0.5 wrap-anywhere whitespace-pre-wrap no-underline empty:hidden'

/** Of a list whose order means nothing, only the items that came or went. */
function only(side: Values, other: Values, field: keyof Values): string {
  const text = textOf(side[field])
  if (!Array.isArray(side[field]) || field === 'steps') return text
  const kept = new Set(textOf(other[field]).split('\n'))
  return text
    .split('\n')
    .filter((line) => !kept.has(line))
    .join('\n')
}

function FieldChange({
  proposal: { action, before, after, clashes },
  field,
}: {
  proposal: Proposal
  field: keyof Values
}): ReactElement {
  return (
    <div className="flex flex-col gap-0.5">
      <h4 className="text-xs text-muted">{FIELD_LABELS[field]}</h4>
      {action === 'update' && (
        <del className={clsx(VALUE, 'bg-fail-bg text-fail line-through!')}>{only(before, after, field)}</del>
      )}
      <ins className={clsx(VALUE, action === 'update' ? 'bg-pass-bg text-pass' : 'bg-sunken')}>
        {only(after, before, field)}
      </ins>
      {clashes.includes(field) && (
        <p className="flex gap-1.5 text-needs">
          <TriangleAlert className="mt-0.5" />
          Also changed in the tree. Both values will be kept for you to choose from.
        </p>
      )}
    </div>
  )
}

/** `acceptable`: it can be applied now, without any landing. */
export function ProposalCard({
  proposal,
  acceptable,
}: {
  proposal: Proposal
  acceptable?: boolean
}): ReactElement {
  const { id, taskId, kind, key, name, action, after, clashes } = proposal
  const own = { taskId, ids: [id] }
  const isNew = action === 'add' && clashes.length === 0
  const fields = (Object.keys(after) as (keyof Values)[])
    .filter((field) => !isNew || !['name', 'description', 'confidence'].includes(field))
    .map((field) => <FieldChange key={field} proposal={proposal} field={field} />)
  return (
    <article aria-label={name} className="flex flex-col gap-1.5 rounded-lg border bg-surface p-2.5 text-sm">
      <header className="flex items-start gap-1">
        <div className="min-w-0 flex-1">
          <h3 className="text-base font-medium wrap-anywhere">{name}</h3>
          <p className="text-xs wrap-anywhere text-muted">
            {ACTIONS[action]} {kind} {kind !== 'memory' && <code className="text-xs">{key}</code>}
          </p>
        </div>
        {acceptable && (
          <IconButton
            icon={Check}
            label={`Accept ${name}`}
            className="-mt-1"
            onClick={() => act('proposal.accept', own, warn)}
          />
        )}
        <IconButton
          icon={X}
          label={`Drop ${name}`}
          className="-mt-1 -mr-1"
          onClick={() =>
            confirmLoss({
              title: 'Drop this proposal?',
              text: `The agent would have to propose ${name} again.`,
              label: 'Drop',
              run: () => call('proposal.drop', own),
            })
          }
        />
      </header>
      {isNew && after.confidence && (
        <Badge className="self-start lowercase" tone={/^low$/i.test(after.confidence) ? 'needs' : 'plain'}>
          {after.confidence} confidence
        </Badge>
      )}
      {isNew && after.description && <p className="wrap-anywhere">{after.description}</p>}
      {action === 'delete' && clashes.length > 0 && (
        <p className="text-needs">It has changed since. You will be asked whether to delete it.</p>
      )}
      {isNew
        ? fields.length > 0 && (
            <Disclosure summary="Details" className="text-muted hover:text-text">
              <div className="mt-1.5 flex flex-col gap-1.5">{fields}</div>
            </Disclosure>
          )
        : fields}
    </article>
  )
}

/** What a task would change in the tree, if anything. */
export function ProposedChanges({ taskId }: { taskId: number }): ReactNode {
  const proposals = useRead('proposal.list', { taskId }).data ?? []
  return (
    proposals.length > 0 && (
      <Section title="Proposed changes to the tree">
        <Capped items={proposals}>
          {(proposal) => <ProposalCard key={proposal.id} proposal={proposal} />}
        </Capped>
      </Section>
    )
  )
}
