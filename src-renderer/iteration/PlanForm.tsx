import { ArrowUp, ChevronDown, ChevronRight, Plus, Trash2 } from 'lucide-react'
import { type ReactElement, useState } from 'react'
import { orderOf, type PlannedTask, type TaskPlan } from '#shared/iteration.ts'
import { arranged } from '#shared/planText.ts'
import { MAX_TITLE_CHARS } from '#shared/task.ts'
import { Button, IconButton } from '../ui/Button.tsx'
import { Checkbox, Field, filledLines, ignoreEnter, Input, Lines, TextArea, ticked } from '../ui/fields.tsx'
import { Notice } from '../ui/layout.tsx'

const BLANK: PlannedTask = { title: '', goal: '', actionItems: [], criteria: [], after: [] }

/** Why the plan cannot be saved, if it cannot. */
export function faultOf({ tasks }: TaskPlan): string | undefined {
  if (tasks.length === 0) return 'The plan needs a task.'
  const untitled = tasks.findIndex(({ title }) => !title.trim())
  if (untitled >= 0) return `Task ${untitled + 1} needs a title.`
  const order = orderOf(tasks)
  return typeof order === 'string' ? `${order}.` : undefined
}

export function tidied({ overview, tasks }: TaskPlan): TaskPlan {
  return {
    overview,
    tasks: tasks.map((task) => ({
      ...task,
      actionItems: filledLines(task.actionItems),
      criteria: filledLines(task.criteria),
    })),
  }
}

interface DetailsProps {
  task: PlannedTask
  all: PlannedTask[]
  edit: (change: Partial<PlannedTask>) => void
}

function Details({ task, all, edit }: DetailsProps): ReactElement {
  const wait = (place: number, on: boolean): void =>
    edit({ after: ticked(task.after, place, on).toSorted((a, b) => a - b) })
  return (
    <div className="flex flex-col gap-2.5 p-1.5 pl-8">
      <Field label="Goal">
        <TextArea value={task.goal} onChange={({ target }) => edit({ goal: target.value })} />
      </Field>
      <div className="grid grid-cols-2 gap-2.5">
        <Field label="Action items">
          <Lines
            placeholder="One on each line"
            value={task.actionItems}
            onChange={(actionItems) => edit({ actionItems })}
          />
        </Field>
        <Field label="Acceptance criteria">
          <Lines
            placeholder="One on each line"
            value={task.criteria}
            onChange={(criteria) => edit({ criteria })}
          />
        </Field>
      </div>
      {all.length > 1 && (
        <fieldset className="flex max-h-40 flex-col gap-1 overflow-y-auto">
          <legend className="mb-1 text-sm font-medium">Starts after</legend>
          {all.map(
            (other, index) =>
              other !== task && (
                <Checkbox
                  key={index}
                  checked={task.after.includes(index + 1)}
                  onChange={({ target }) => wait(index + 1, target.checked)}
                >
                  {index + 1}. {other.title}
                </Checkbox>
              ),
          )}
        </fieldset>
      )}
    </div>
  )
}

interface PlanFormProps {
  plan: TaskPlan
  overviewLabel: string
  onChange: (plan: TaskPlan) => void
}

/** Edits a plan of tasks, whoever wrote it. */
export function PlanForm({ plan, overviewLabel, onChange }: PlanFormProps): ReactElement {
  const { tasks } = plan
  const [open, setOpen] = useState<number>()
  const indexes = [...tasks.keys()]
  const fault = faultOf(plan)
  const arrange = (order: number[]): void => {
    onChange({ ...plan, tasks: arranged(tasks, order) })
    setOpen(order.indexOf(open ?? -1))
  }
  return (
    <div className="flex flex-col gap-3" onKeyDown={ignoreEnter}>
      <Field label={overviewLabel}>
        <TextArea
          className="max-h-32!"
          value={plan.overview}
          onChange={({ target }) => onChange({ ...plan, overview: target.value })}
        />
      </Field>
      <ol className="divide-y rounded-lg border empty:hidden">
        {tasks.map((task, at) => {
          const edit = (change: Partial<PlannedTask>): void =>
            onChange({ ...plan, tasks: tasks.with(at, { ...task, ...change }) })
          return (
            <li key={at} aria-label={`Task ${at + 1}`} className="p-1.5">
              <div className="flex items-center gap-1">
                <IconButton
                  icon={open === at ? ChevronDown : ChevronRight}
                  label="Details"
                  aria-expanded={open === at}
                  onClick={() => setOpen(open === at ? undefined : at)}
                />
                <span className="min-w-4 text-muted tabular-nums">{at + 1}</span>
                <Input
                  aria-label="Title"
                  autoFocus={open === at && !task.title}
                  maxLength={MAX_TITLE_CHARS}
                  className="flex-1"
                  value={task.title}
                  onChange={({ target }) => edit({ title: target.value })}
                />
                <span className="w-24 truncate pl-1 text-sm text-muted">
                  {task.after.length > 0 && `after ${task.after.join(', ')}`}
                </span>
                <IconButton
                  icon={ArrowUp}
                  label="Move up"
                  disabled={at === 0}
                  onClick={() => arrange(indexes.toSpliced(at - 1, 2, at, at - 1))}
                />
                <IconButton icon={Trash2} label="Remove" onClick={() => arrange(indexes.toSpliced(at, 1))} />
              </div>
              {open === at && <Details task={task} all={tasks} edit={edit} />}
            </li>
          )
        })}
      </ol>
      {fault && <Notice tone="needs">{fault}</Notice>}
      <Button
        icon={Plus}
        className="self-start"
        onClick={() => {
          onChange({ ...plan, tasks: [...tasks, { ...BLANK }] })
          setOpen(tasks.length)
        }}
      >
        Add a task
      </Button>
    </div>
  )
}
