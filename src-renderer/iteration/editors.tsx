import { Plus, Trash2 } from 'lucide-react'
import type { ReactElement, ReactNode } from 'react'
import type { Requirements, TaskPlan } from '#shared/iteration.ts'
import { call } from '../data/client.ts'
import { useFormDraft } from '../data/drafts.ts'
import type { EditorProps } from '../plan/PlanEditor.tsx'
import { Button, IconButton } from '../ui/Button.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import { Field, Select, TextArea } from '../ui/fields.tsx'
import { faultOf, PlanForm, tidied } from './PlanForm.tsx'

interface ContentProps<Content> extends EditorProps {
  name: string
  isValid: (content: Content) => boolean
  save: (content: Content) => Promise<unknown>
  children: (content: Content, edit: (content: Content) => void) => ReactNode
}

/** Edits a revision's structured content. Closing keeps the edits as a draft. */
function ContentEditor<Content>({
  from,
  onClose,
  name,
  isValid,
  save,
  children,
}: ContentProps<Content>): ReactElement {
  const original = from?.content as Content
  const [content, edit] = useFormDraft(`revision:${from?.id}`, original)
  const isEdited = JSON.stringify(content) !== JSON.stringify(original)
  return (
    <Dialog
      wide
      title={`Edit revision ${from?.number} of the ${name}`}
      onClose={onClose}
      submit={{
        label: 'Save as a new revision',
        disabled: !isEdited || !isValid(content),
        run: () => save(content).then(() => edit(null)),
      }}
      footer={
        isEdited && (
          <Button look="quiet" className="-ml-2.5" onClick={() => edit(null)}>
            Discard changes
          </Button>
        )
      }
    >
      {children(content, edit)}
    </Dialog>
  )
}

export function TaskPlanEditor(props: EditorProps): ReactElement {
  return (
    <ContentEditor<TaskPlan>
      {...props}
      name="plan"
      isValid={(plan) => !faultOf(plan)}
      save={(plan) => call('iteration.editPlan', { taskId: props.taskId, content: tidied(plan) })}
    >
      {(plan, edit) => <PlanForm plan={plan} overviewLabel="Overview" onChange={edit} />}
    </ContentEditor>
  )
}

type Requirement = Requirements['requirements'][number]

const filled = (requirements: Requirement[]): Requirement[] => requirements.filter(({ text }) => text.trim())

export function RequirementsEditor(props: EditorProps): ReactElement {
  return (
    <ContentEditor<Requirements>
      {...props}
      name="requirements"
      isValid={({ summary, requirements }) => summary.trim() !== '' && filled(requirements).length > 0}
      save={({ summary, requirements }) =>
        call('iteration.editRequirements', {
          taskId: props.taskId,
          content: { summary, requirements: filled(requirements) },
        })
      }
    >
      {({ summary, requirements }, edit) => {
        const list = (changed: Requirement[]): void => edit({ summary, requirements: changed })
        return (
          <>
            <Field label="Summary">
              <TextArea
                value={summary}
                onChange={({ target }) => edit({ summary: target.value, requirements })}
              />
            </Field>
            {requirements.map(({ type, text }, at) => (
              <div key={at} className="flex items-start gap-1.5">
                <TextArea
                  aria-label={`Requirement ${at + 1}`}
                  autoFocus={!text}
                  className="min-h-7! flex-1 py-0.75!"
                  value={text}
                  onChange={({ target }) => list(requirements.with(at, { type, text: target.value }))}
                />
                <Select
                  aria-label={`Type of requirement ${at + 1}`}
                  value={type}
                  onChange={({ target }) =>
                    list(requirements.with(at, { type: target.value as typeof type, text }))
                  }
                >
                  <option value="functional">Functional</option>
                  <option value="non_functional">Non-functional</option>
                </Select>
                <IconButton
                  icon={Trash2}
                  label={`Remove requirement ${at + 1}`}
                  onClick={() => list(requirements.toSpliced(at, 1))}
                />
              </div>
            ))}
            <Button
              icon={Plus}
              className="self-start"
              onClick={() => list([...requirements, { type: 'functional', text: '' }])}
            >
              Add a requirement
            </Button>
          </>
        )
      }}
    </ContentEditor>
  )
}
