import { Trash2 } from 'lucide-react'
import { type ReactElement, useState } from 'react'
import { counted, fileSize } from '#shared/format.ts'
import type { StorageItem } from '#shared/project.ts'
import { call, useRead } from '../data/client.ts'
import { Button } from '../ui/Button.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import { Checkbox, ticked } from '../ui/fields.tsx'
import { Notice } from '../ui/layout.tsx'
import { Panel } from '../ui/Panel.tsx'

const PURPOSES: Record<StorageItem['purpose'], string> = {
  task: 'Worktree',
  spare: 'Spare worktree',
  scratch: 'Scratch worktree',
  saved: 'Saved ignored files',
}

function sizeOf(items: StorageItem[]): string {
  return fileSize(items.reduce((sum, item) => sum + item.bytes, 0))
}

export function Storage(): ReactElement {
  const { data: items, error } = useRead('storage.list', {}, { staleTime: 0 })
  const [ids, setIds] = useState<string[]>([])
  const [isConfirming, setConfirming] = useState(false)
  const free = items?.filter(({ keptBecause }) => keptBecause === null) ?? []
  const chosen = free.filter(({ id }) => ids.includes(id))
  const clean = (): Promise<void> =>
    call('storage.clean', { ids: chosen.map(({ id }) => id) }).then(() => setIds([]))
  return (
    <Panel
      title="Storage"
      action={
        <Button icon={Trash2} disabled={chosen.length === 0} onClick={() => setConfirming(true)}>
          Clean up{chosen.length > 0 && ` ${sizeOf(chosen)}`}
        </Button>
      }
    >
      {error && <Notice tone="fail">{error.message}</Notice>}
      {!items && !error && <p className="text-muted">Measuring…</p>}
      {items?.length === 0 && (
        <p className="text-muted">Forge keeps no folders now. Each task gets a worktree when it starts.</p>
      )}
      {items && items.length > 0 && (
        <div className="flex flex-col gap-2">
          <div className="flex justify-between gap-3 border-b pb-2 font-medium">
            <Checkbox
              disabled={free.length === 0}
              checked={free.length > 0 && chosen.length === free.length}
              onChange={({ target }) => setIds(target.checked ? free.map(({ id }) => id) : [])}
            >
              All that can be cleaned up
            </Checkbox>
            {sizeOf(free)} of {sizeOf(items)}
          </div>
          {items
            .toSorted((a, b) => b.bytes - a.bytes)
            .map((item) => (
              <div key={item.id} title={item.path} className="flex justify-between gap-3">
                <Checkbox
                  disabled={item.keptBecause !== null}
                  checked={chosen.includes(item)}
                  onChange={({ target }) => setIds(ticked(ids, item.id, target.checked))}
                >
                  {item.task ? `#${item.task.number} ${item.task.title}` : PURPOSES[item.purpose]}
                  <span className="block text-sm text-muted">
                    {[item.project, item.task && PURPOSES[item.purpose], item.keptBecause]
                      .filter(Boolean)
                      .join(' · ')}
                  </span>
                </Checkbox>
                <span className="whitespace-nowrap text-muted tabular-nums">{sizeOf([item])}</span>
              </div>
            ))}
        </div>
      )}
      {isConfirming && (
        <Dialog
          title={`Clean up ${counted(chosen.length, 'folder')}?`}
          onClose={() => setConfirming(false)}
          submit={{ label: 'Clean up', run: clean, danger: true }}
        >
          <p>
            This frees {sizeOf(chosen)}. A task's work is saved in git first, and comes back when the task
            resumes.
          </p>
          {chosen.some(({ purpose }) => purpose === 'saved') && (
            <Notice tone="needs">Saved ignored files are not in git. They are deleted for good.</Notice>
          )}
        </Dialog>
      )}
    </Panel>
  )
}
