import { useMutation } from '@tanstack/react-query'
import { CircleDot, FileUp } from 'lucide-react'
import { type ReactElement, useRef, useState } from 'react'
import type { Input } from '#shared/contract/index.ts'
import type { ImportPreview, PreviewRow } from '#shared/contract/transfer.ts'
import { counted } from '#shared/format.ts'
import { textOfFile } from '#shared/text.ts'
import { call } from '../data/client.ts'
import { useDraft } from '../data/drafts.ts'
import { Button } from '../ui/Button.tsx'
import { Capped } from '../ui/Capped.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import { Checkbox, Field, TextArea } from '../ui/fields.tsx'
import { Badge, Notice } from '../ui/layout.tsx'
import { toast } from '../ui/toasts.tsx'

type Source = Input<'import.preview'>['source']

interface PreviewProps {
  preview: ImportPreview
  isPicked: (row: PreviewRow) => boolean
  onToggle: (row: PreviewRow) => void
}

function Preview({ preview, isPicked, onToggle }: PreviewProps): ReactElement {
  return (
    <>
      {preview.notes.length > 0 && <Notice>{preview.notes.join('\n')}</Notice>}
      <Capped items={preview.tasks} first={100}>
        {(row, index) => (
          <div key={index} className="flex items-start gap-2">
            <Checkbox
              className="min-w-0 flex-1"
              checked={isPicked(row)}
              disabled={row.exists !== null}
              onChange={() => onToggle(row)}
            >
              {row.title}
              <span className="line-clamp-1 text-sm text-muted">{row.excerpt}</span>
            </Checkbox>
            {row.criteria > 0 && (
              <Badge>{row.criteria === 1 ? '1 criterion' : `${row.criteria} criteria`}</Badge>
            )}
            {row.closed && <Badge>Closed there</Badge>}
            {row.exists !== null && <Badge>{row.exists ? `Already #${row.exists}` : 'Listed twice'}</Badge>}
          </div>
        )}
      </Capped>
    </>
  )
}

export function ImportDialog({
  projectId,
  onClose,
}: {
  projectId: number
  onClose: () => void
}): ReactElement {
  const [text, setText] = useDraft(`import:${projectId}`)
  const [toggled, setToggled] = useState(new Set<PreviewRow>())
  const picker = useRef<HTMLInputElement>(null)
  const look = useMutation({
    mutationFn: async (from: Source | File) => {
      const source: Source =
        from instanceof File
          ? { kind: 'text', name: from.name, text: textOfFile(from.name, await from.bytes()) }
          : from
      return call('import.preview', { projectId, source })
    },
  })
  const preview = look.data
  const isPicked = (row: PreviewRow): boolean => row.exists === null && row.closed === toggled.has(row)
  const rows = preview?.tasks.flatMap((row, at) => (isPicked(row) ? at : [])) ?? []

  async function add(previewId: string): Promise<void> {
    toast({ text: `Added ${counted(await call('import.apply', { previewId, rows }), 'task')} to To do.` })
    setText('')
  }

  const submit = preview
    ? {
        label: `Add ${counted(rows.length, 'task')}`,
        run: () => add(preview.previewId),
        disabled: rows.length === 0,
      }
    : {
        label: 'Preview',
        run: async () => look.mutate({ kind: 'text', name: '', text }),
        stays: true,
        disabled: !text.trim() || look.isPending,
      }
  const otherSources = (
    <>
      <Button icon={FileUp} onClick={() => picker.current?.click()}>
        Choose a file…
      </Button>
      <Button icon={CircleDot} onClick={() => look.mutate({ kind: 'github' })}>
        GitHub issues
      </Button>
    </>
  )
  return (
    <Dialog
      wide
      title="Import tasks"
      onClose={onClose}
      submit={submit}
      footer={preview ? <Button onClick={look.reset}>Back</Button> : otherSources}
    >
      {preview ? (
        <Preview
          preview={preview}
          isPicked={isPicked}
          onToggle={(row) => setToggled(toggled.symmetricDifference(new Set([row])))}
        />
      ) : (
        <Field
          label="Paste a list or a table"
          hint="A task on each line, a Markdown list, or CSV from Jira, Linear or a spreadsheet. You see a preview first."
        >
          <TextArea
            autoFocus
            className="min-h-40"
            value={text}
            onChange={({ target }) => setText(target.value)}
          />
        </Field>
      )}
      {look.isPending && <p className="text-sm text-muted">Reading…</p>}
      {look.error && <Notice tone="fail">{look.error.message}</Notice>}
      <input
        ref={picker}
        type="file"
        hidden
        accept=".csv,.tsv,.md,.markdown,.txt"
        onChange={({ target }) => {
          if (target.files?.[0]) look.mutate(target.files[0])
          target.value = ''
        }}
      />
    </Dialog>
  )
}
