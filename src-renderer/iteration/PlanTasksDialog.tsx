import { ArrowLeft } from 'lucide-react'
import { type ReactElement, useDeferredValue, useMemo, useState } from 'react'
import { paragraphs } from '#shared/documents.ts'
import { counted } from '#shared/format.ts'
import type { TaskPlan } from '#shared/iteration.ts'
import { parsePlan, remaining, type Split } from '#shared/planText.ts'
import { navigate } from '../app/route.ts'
import { call, useRead } from '../data/client.ts'
import { useDraft, useFormDraft } from '../data/drafts.ts'
import { useSettled } from '../decision/useAnswer.ts'
import { Button } from '../ui/Button.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import { Checkbox, Select, TextArea } from '../ui/fields.tsx'
import { Segments } from '../ui/Segments.tsx'
import { toast } from '../ui/toasts.tsx'
import { faultOf, PlanForm, tidied } from './PlanForm.tsx'

const EXAMPLE = `Each heading, or each top-level list item, becomes a task:

1. Add the refund model
   - Write the migration
   - Acceptance criteria: a refund survives a restart
2. Add a refund button (after 1)`

const SPLITS = [
  { value: 'headings', label: 'Headings' },
  { value: 'items', label: 'List items' },
] as const

interface PlanTasksProps {
  projectId: number
  featureId?: number
  onClose: () => void
}

/** A card has no plan to look at, so each is given the overview. */
function cardsOf({ overview, tasks }: TaskPlan, chained: boolean): TaskPlan {
  const background = overview.trim() && `From the plan that this task is part of:\n\n${overview.trim()}`
  return {
    overview: '',
    tasks: tasks.map((task, at) => ({
      ...task,
      goal: paragraphs(task.goal, background),
      after: chained && at > 0 ? [...new Set([...task.after, at])] : task.after,
    })),
  }
}

/** First the text, then the tasks that it was split into. Both outlive the dialog as drafts. */
export function PlanTasksDialog({ projectId, featureId, onClose }: PlanTasksProps): ReactElement {
  const key = `${projectId}:${featureId ?? 'none'}`
  const [text, setText] = useDraft(`plan-text:${key}`)
  const [plan, setPlan] = useFormDraft<TaskPlan | null>(`plan-tasks:${key}`, null)
  const [split, setSplit] = useState<Split>()
  const [chained, setChained] = useState(false)
  const memories = useRead('memory.list', { projectId }).data?.filter(({ task }) => !task) ?? []
  const settled = useDeferredValue(text)
  const parsed = useMemo(() => parsePlan(settled, split), [settled, split])

  // A double click on the first step's button must not start the tasks.
  const isSteady = useSettled(plan ? 1 : 0)

  if (!plan) {
    const found = parsed.tasks.filter(({ done }) => !done).length
    const ticked = parsed.tasks.length - found
    return (
      <Dialog
        wide
        title="Split a plan into tasks"
        onClose={onClose}
        submit={{
          label: found > 0 ? `Review ${counted(found, 'task')}` : 'Review the tasks',
          disabled: found === 0,
          stays: true,
          run: async () => setPlan(remaining(parsePlan(text, split))),
        }}
        footer={
          ticked > 0 && <span className="text-muted">{counted(ticked, 'ticked item')} left out as done</span>
        }
      >
        <TextArea
          autoFocus
          aria-label="Plan"
          placeholder={EXAMPLE}
          className="max-h-[50vh]! min-h-64! font-mono text-sm"
          value={text}
          onChange={({ target }) => setText(target.value)}
        />
        <div className="flex items-center gap-2">
          <span className="text-muted">Split at</span>
          <Segments label="Split at" value={parsed.split} options={SPLITS} onChange={setSplit} />
          {memories.length > 0 && (
            <Select
              aria-label="Insert a memory"
              className="ml-auto max-w-64"
              value=""
              onChange={({ target }) =>
                setText(paragraphs(text.trim(), memories.find(({ name }) => name === target.value)?.text))
              }
            >
              <option value="">Insert a memory…</option>
              {memories.map(({ name }) => (
                <option key={name}>{name}</option>
              ))}
            </Select>
          )}
        </div>
      </Dialog>
    )
  }

  const create = async (start: boolean): Promise<void> => {
    const content = tidied(cardsOf(plan, chained))
    const { length } = await call('plan.createTasks', { projectId, featureId, content, start })
    setText('')
    setPlan(null)
    toast({
      text: `Created ${counted(length, 'task')}.`,
      action: { label: 'Show the board', run: () => navigate({ screen: 'board', projectId }) },
    })
  }
  return (
    <Dialog
      key="tasks"
      wide
      title={`Create ${counted(plan.tasks.length, 'task')}`}
      onClose={onClose}
      submit={{ label: 'Create and start', disabled: !isSteady || !!faultOf(plan), run: () => create(true) }}
      alternative={{ label: 'Create', run: () => create(false) }}
      footer={
        <Button
          look="quiet"
          icon={ArrowLeft}
          className="-ml-2.5"
          title="Drops the edits made here"
          onClick={() => setPlan(null)}
        >
          Back to the text
        </Button>
      }
    >
      <PlanForm plan={plan} overviewLabel="Background, given to every task" onChange={setPlan} />
      <Checkbox checked={chained} onChange={({ target }) => setChained(target.checked)}>
        One at a time: each task starts when the one before it has landed
      </Checkbox>
    </Dialog>
  )
}
