import { type ReactElement, useState } from 'react'
import { type Card, splitPrompt, type TaskDetail } from '#shared/task.ts'
import { useCard } from '../data/cards.ts'
import { call, useRead } from '../data/client.ts'
import { FeaturePicker } from '../tree/EntryPicker.tsx'
import { Button, Expander } from '../ui/Button.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import { ignoreEnter, TextArea } from '../ui/fields.tsx'
import { acceptFiles, AttachButton, FileChips } from './attachments.tsx'
import { BLANK, type Draft, draftOf, inputOf, useDrafts } from './draft.ts'
import { AgentSelect, TaskOptions } from './TaskOptions.tsx'
import { useUploads } from './uploads.ts'

interface TaskDialogProps {
  projectId: number
  /** The task to edit. Without it the dialog makes a new one. */
  taskId?: number
  onClose: () => void
}

export function TaskDialog({ taskId, ...props }: TaskDialogProps): ReactElement {
  return taskId === undefined ? <TaskForm {...props} /> : <SavedTaskForm taskId={taskId} {...props} />
}

function SavedTaskForm({ taskId, ...props }: Required<TaskDialogProps>): ReactElement | null {
  const card = useCard(taskId)
  const detail = useRead('task.get', { taskId }, { throwOnError: true }).data
  return card && detail ? <TaskForm {...props} saved={{ card, detail }} /> : null
}

function hasOptions({ criteria, involvement, planFirst, after, spendLimitUsd, fromBranch }: Draft): boolean {
  const isUnusual = involvement !== BLANK.involvement || planFirst
  return isUnusual || criteria.length + after.length > 0 || spendLimitUsd !== null || fromBranch !== ''
}

function TaskForm({
  projectId,
  saved,
  onClose,
}: TaskDialogProps & { saved?: { card: Card; detail: TaskDetail } }): ReactElement {
  const key = `${projectId}:${saved?.card.id ?? 'new'}`
  const edits = useDrafts((drafts) => drafts[key])
  const draft = { ...(saved ? draftOf(saved.card, saved.detail) : BLANK), ...edits }
  const [expanded, setExpanded] = useState(saved !== undefined || hasOptions(draft))
  const edit = (change: Partial<Draft>): void =>
    void useDrafts.setState((drafts) => ({ [key]: { ...drafts[key], ...change } }))
  const { uploads, attach, detach } = useUploads(`task:${key}`)
  const discard = (): void => {
    useDrafts.setState({ [key]: undefined })
    detach(...uploads)
  }
  const attached = saved?.detail.attachments ?? []

  const { title } = splitPrompt(draft.prompt)
  const save = async (start: boolean): Promise<void> => {
    const input = { ...inputOf(edits ?? {}), uploads }
    if (saved) {
      const taskId = saved.card.id
      await call('task.edit', { taskId, ...input })
      for (const path of draft.detached) await call('task.edit', { taskId, detach: path })
    } else {
      await call('task.create', {
        projectId,
        ...input,
        title,
        start,
        fromBranch: draft.fromBranch || undefined,
      })
    }
    discard()
  }

  return (
    <Dialog
      wide
      title={saved ? `Edit #${saved.card.number}` : 'New task'}
      onClose={onClose}
      submit={{ label: saved ? 'Save' : 'Create and start', run: () => save(true), disabled: !title }}
      alternative={saved ? undefined : { label: 'Create', run: () => save(false) }}
      footer={
        (edits || uploads.length > 0) && (
          <Button look="quiet" className="-ml-2.5" onClick={discard}>
            {saved ? 'Discard changes' : 'Discard draft'}
          </Button>
        )
      }
    >
      <div className="flex flex-col gap-3" onKeyDown={ignoreEnter} {...acceptFiles(attach)}>
        <TextArea
          autoFocus
          aria-label="Prompt"
          placeholder="What should be done? The first line is the title."
          className="min-h-28"
          value={draft.prompt}
          onChange={({ target }) => edit({ prompt: target.value })}
        />
        <FileChips
          files={attached.filter(({ path }) => !draft.detached.includes(path))}
          onRemove={({ path }) => edit({ detached: [...draft.detached, path] })}
        />
        <FileChips files={uploads} onRemove={detach} />
        <FeaturePicker
          projectId={projectId}
          featureId={draft.featureId}
          onChange={(featureId) => edit({ featureId })}
        />
        <div className="flex items-center gap-1.5">
          <AgentSelect projectId={projectId} draft={draft} edit={edit} />
          <AttachButton onAdd={attach} />
          <Expander expanded={expanded} onExpand={setExpanded} className="ml-auto">
            Criteria and options
          </Expander>
        </div>
        {expanded && <TaskOptions projectId={projectId} task={saved?.card} draft={draft} edit={edit} />}
      </div>
    </Dialog>
  )
}
