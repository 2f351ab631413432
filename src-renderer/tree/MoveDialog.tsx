import { type ReactElement, useState } from 'react'
import type { OutlineRow } from '#shared/tree.ts'
import { Dialog } from '../ui/Dialog.tsx'
import type { Tree } from './entryActions.tsx'
import { EntryPicker } from './EntryPicker.tsx'

interface MoveDialogProps {
  tree: Tree
  row: Pick<OutlineRow, 'key' | 'name' | 'parentKey'>
  onMove: (parentKey: string | null) => void
  onClose: () => void
}

export function MoveDialog({ tree, row, onMove, onClose }: MoveDialogProps): ReactElement {
  const [parentKey, setParentKey] = useState(row.parentKey)
  return (
    <Dialog
      title={`Move ${row.name}`}
      onClose={onClose}
      submit={{ label: 'Move', run: async () => onMove(parentKey), disabled: parentKey === row.parentKey }}
    >
      <EntryPicker
        {...tree}
        label="Parent"
        hint="With no parent it is grouped by the part of its key before the first dot."
        except={row.key}
        keys={parentKey ? [parentKey] : []}
        onChange={(keys) => setParentKey(keys.at(-1) ?? null)}
      />
    </Dialog>
  )
}
