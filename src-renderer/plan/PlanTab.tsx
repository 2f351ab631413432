import { ListChecks, Pencil } from 'lucide-react'
import { type ComponentType, type ReactElement, useState } from 'react'
import type { PlanRevision, Subject } from '#shared/plan.ts'
import { refusal } from '#shared/rules.ts'
import type { Card } from '#shared/task.ts'
import { openTask } from '../app/route.ts'
import { useRead } from '../data/client.ts'
import { Button } from '../ui/Button.tsx'
import { Empty } from '../ui/layout.tsx'
import { Markdown } from '../ui/Markdown.tsx'
import { useShortcut } from '../ui/shortcuts.tsx'
import { PlanDiff } from './PlanDiff.tsx'
import { type EditorProps, PlanEditor } from './PlanEditor.tsx'
import { PlanPanel } from './PlanPanel.tsx'
import { RevisionBar } from './RevisionBar.tsx'

interface PlanTabProps {
  card: Card
  subject?: Subject
  /** Null if it cannot be edited now. */
  Editor?: ComponentType<EditorProps> | null
  /** It takes no comments and no verdict now. */
  closed?: boolean
  afterVerdict?: () => void
}

/** The revisions of a document, with the comments and the verdict on them. */
export function PlanTab({
  card,
  subject = card.kind === 'brainstorm' ? 'design' : 'plan',
  Editor = subject === 'plan' ? PlanEditor : null,
  closed = false,
  afterVerdict = () => openTask(card, 'activity'),
}: PlanTabProps): ReactElement | null {
  const revisions = useRead('plan.revisions', { taskId: card.id, subject }).data
  /** Without a choice, the latest revision is shown. */
  const [chosen, setChosen] = useState<{ shown?: number; against?: number }>({})
  const [editing, setEditing] = useState<{ from?: PlanRevision }>()
  const [quote, setQuote] = useState('')
  useShortcut('c', () => document.getElementById('plan-comment')?.focus())
  if (!revisions) return null

  const latest = revisions.at(-1)
  const shown = revisions.find(({ id }) => id === chosen.shown) ?? latest
  // At a gate, an agent's answer to feedback opens on what it changed.
  const isAnswer =
    card.kind === 'iteration' && shown === latest && shown?.author === 'agent' && !shown.approvedAt
  const againstId = chosen.against ?? (isAnswer ? revisions.at(-2)?.id : 0)
  const against = revisions.find(({ id }) => id === againstId)
  const listens = !refusal(card.facts, 'send')
  const editButton = Editor && listens && !card.facts.turnRunning && (
    <Button icon={Pencil} onClick={() => setEditing({ from: shown })}>
      {shown ? 'Edit' : 'Write it yourself'}
    </Button>
  )
  const editor = editing && Editor && (
    <Editor
      taskId={card.id}
      from={editing.from}
      onClose={() => {
        setEditing(undefined)
        setChosen({})
      }}
    />
  )
  if (!shown) {
    return (
      <div className="flex flex-1 bg-surface">
        <Empty icon={ListChecks} title={`No ${subject} yet`}>
          <p>
            {subject === 'plan'
              ? 'The agent writes this first, and edits nothing until you approve it here.'
              : 'The agent writes it at the end of the conversation.'}
          </p>
          {editButton}
        </Empty>
        {editor}
      </div>
    )
  }

  return (
    <div className="@container flex min-w-0 flex-1">
      <div className="flex min-w-0 flex-1 @max-2xl:flex-col">
        <div className="flex min-h-0 min-w-0 flex-1 flex-col bg-surface">
          <RevisionBar
            revisions={revisions}
            shown={shown}
            against={against}
            onShow={(id) => setChosen(id === latest?.id ? {} : { shown: id })}
            onCompare={(id) => setChosen({ ...chosen, against: id })}
          >
            {editButton}
          </RevisionBar>
          <article
            aria-label="Plan"
            tabIndex={0}
            className="flex-1 overflow-y-auto p-6"
            onPointerUp={() => setQuote(getSelection()?.toString().trim() || quote)}
          >
            <div className="mx-auto max-w-180">
              {against ? (
                <PlanDiff from={against.markdown} to={shown.markdown} />
              ) : (
                <Markdown>{shown.markdown}</Markdown>
              )}
            </div>
          </article>
        </div>
        {(!closed || shown.comments.length > 0) && (
          <PlanPanel
            open={listens && !closed}
            afterVerdict={afterVerdict}
            card={card}
            revisions={revisions}
            shown={shown}
            quote={quote}
            clearQuote={() => setQuote('')}
          />
        )}
        {editor}
      </div>
    </div>
  )
}
