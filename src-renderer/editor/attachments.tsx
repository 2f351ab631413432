import { File as FileIcon, Image, Paperclip, X } from 'lucide-react'
import { type DOMAttributes, type ReactElement, useRef } from 'react'
import type { Upload } from '#shared/contract/tasks.ts'
import { messageOf } from '#shared/problem.ts'
import { MAX_ATTACHMENT_BYTES } from '#shared/task.ts'
import { IconButton } from '../ui/Button.tsx'
import { toast } from '../ui/toasts.tsx'

/** Called with the files that were just read, to be appended to those already there. */
type OnAdd = (added: Upload[]) => void

async function read(file: File): Promise<Upload[]> {
  try {
    if (file.size > MAX_ATTACHMENT_BYTES) throw new Error('A file may have 25 MB at most.')
    const bytes = new Uint8Array(await file.arrayBuffer())
    return [{ name: file.name, mimeType: file.type || 'application/octet-stream', bytes }]
  } catch (error) {
    toast({ text: `${file.name} was not attached. ${messageOf(error)}`, tone: 'fail' })
    return []
  }
}

function readAll(files: FileList, onAdd: OnAdd): void {
  void Promise.all([...files].map(read)).then((uploads) => onAdd(uploads.flat()))
}

/** Spread on an element, so that it takes dropped and pasted files. */
export function acceptFiles(onAdd: OnAdd): DOMAttributes<HTMLElement> {
  const take = (event: Pick<Event, 'preventDefault'>, { files }: DataTransfer): void => {
    if (files.length === 0) return
    event.preventDefault()
    readAll(files, onAdd)
  }
  return {
    onDragOver(event) {
      if (event.dataTransfer.types.includes('Files')) event.preventDefault()
    },
    onDrop: (event) => take(event, event.dataTransfer),
    onPaste: (event) => take(event, event.clipboardData),
  }
}

export function AttachButton({ onAdd }: { onAdd: OnAdd }): ReactElement {
  const picker = useRef<HTMLInputElement>(null)
  return (
    <>
      <IconButton icon={Paperclip} label="Attach files" onClick={() => picker.current?.click()} />
      <input
        ref={picker}
        type="file"
        multiple
        hidden
        onChange={({ target }) => {
          if (target.files) readAll(target.files, onAdd)
          target.value = ''
        }}
      />
    </>
  )
}

interface FileChipsProps<Item> {
  files: Item[]
  /** Without it no file can be removed. */
  onRemove?: (file: Item) => void
}

/** Shows Uploads or Attachments. */
export function FileChips<Item extends Pick<Upload, 'name' | 'mimeType'>>({
  files,
  onRemove,
}: FileChipsProps<Item>): ReactElement | null {
  if (files.length === 0) return null
  return (
    <ul aria-label="Attachments" className="flex flex-wrap gap-1.5">
      {files.map((file, index) => (
        <li key={index} className="flex h-6 max-w-56 items-center gap-1.5 rounded-md bg-sunken px-2 text-sm">
          {file.mimeType.startsWith('image/') ? <Image /> : <FileIcon />}
          <span className="truncate" title={file.name}>
            {file.name}
          </span>
          {onRemove && (
            <IconButton
              icon={X}
              label={`Remove ${file.name}`}
              className="-mr-2 size-6!"
              onClick={() => onRemove(file)}
            />
          )}
        </li>
      ))}
    </ul>
  )
}
