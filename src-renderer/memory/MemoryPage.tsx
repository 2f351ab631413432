import { Pencil, Trash2 } from 'lucide-react'
import { type ReactElement, useState } from 'react'
import { age } from '#shared/format.ts'
import type { Conflict, Memory } from '#shared/tree.ts'
import { act, call } from '../data/client.ts'
import { usePending } from '../data/usePending.ts'
import { ConflictCard, warn } from '../tree/conflicts.tsx'
import { Button, IconButton } from '../ui/Button.tsx'
import { TextArea } from '../ui/fields.tsx'
import { Notice } from '../ui/layout.tsx'
import { Markdown } from '../ui/Markdown.tsx'
import { useShortcut } from '../ui/shortcuts.tsx'
import { toast } from '../ui/toasts.tsx'
import { useNow } from '../ui/useNow.ts'
import { type Edit, useEdits } from './draft.ts'
import { memoryId, purposeOf, titleOf } from './names.ts'

export function MemoryPage({
  projectId,
  memory,
  conflicts,
}: {
  projectId: number
  memory: Memory
  conflicts: Conflict[]
}): ReactElement {
  const id = memoryId(memory)
  const edit = useEdits((all) => all[projectId]?.[id])
  const [opened, setOpened] = useState(false)
  const [saving, attempt] = usePending()
  const now = useNow()
  const editing = opened || edit !== undefined || memory.text === ''
  const subject = { projectId, name: memory.name, taskId: memory.task?.id }
  const keep = (typed?: Edit): void =>
    void useEdits.setState((all) => ({ [projectId]: { ...all[projectId], [id]: typed } }))
  const close = (): void => {
    keep()
    setOpened(false)
  }
  const save = (): void =>
    attempt(async () => {
      if (edit) warn(await call('memory.write', { ...subject, ...edit }))
      close()
    })
  const discard = (): void => {
    close()
    if (edit) toast({ text: 'Discarded your changes.', action: { label: 'Undo', run: () => keep(edit) } })
  }
  const remove = (): void =>
    act('memory.write', { ...subject, text: '', basedOn: memory.text }, () =>
      toast({
        text: `Deleted ${titleOf(memory)}.`,
        action: {
          label: 'Undo',
          run: () => act('memory.write', { ...subject, text: memory.text, basedOn: '' }, warn),
        },
      }),
    )
  useShortcut('e', () => setOpened(true), !editing)
  useShortcut('Mod+Enter', save, editing)
  useShortcut('Mod+s', save, editing)

  return (
    <article
      aria-label={titleOf(memory)}
      className="flex min-w-0 flex-1 flex-col gap-3 overflow-y-auto bg-surface px-5 py-5 xl:px-8"
    >
      <header className="flex items-center gap-2">
        <h2 className="truncate text-xl font-semibold">{titleOf(memory)}</h2>
        <span className="flex-1 text-sm whitespace-nowrap text-muted">
          {memory.text && `saved ${age(now - memory.updatedAt)} ago`}
        </span>
        {editing ? (
          <>
            {(edit ?? opened) && (
              <Button look="quiet" onClick={discard}>
                {edit ? 'Discard' : 'Cancel'}
              </Button>
            )}
            <Button look="primary" keys="Mod+Enter" disabled={!edit || saving} onClick={save}>
              Save
            </Button>
          </>
        ) : (
          <>
            <Button icon={Pencil} keys="e" onClick={() => setOpened(true)}>
              Edit
            </Button>
            <IconButton icon={Trash2} label="Delete" onClick={remove} />
          </>
        )}
      </header>
      <p className="text-muted empty:hidden">{purposeOf(memory)}</p>
      {conflicts.map((conflict) => (
        <ConflictCard key={conflict.id} conflict={conflict} />
      ))}
      {edit && !saving && edit.basedOn !== memory.text && (
        <Notice tone="needs">
          This has changed since you began. Saving keeps both edits: it merges them, or asks you to choose.
        </Notice>
      )}
      {editing ? (
        <TextArea
          key={String(opened)}
          autoFocus={opened}
          aria-label="Markdown"
          placeholder="Write in Markdown…"
          readOnly={saving}
          className="field-sizing-fixed! max-h-none! min-h-48! flex-1 p-3! font-mono text-sm leading-5"
          value={edit?.text ?? memory.text}
          onChange={({ target }) => keep({ text: target.value, basedOn: edit?.basedOn ?? memory.text })}
        />
      ) : (
        <div className="max-w-180">
          <Markdown>{memory.text}</Markdown>
        </div>
      )}
    </article>
  )
}
