import { Keyboard, PanelLeft } from 'lucide-react'
import { Fragment, type ReactElement, type ReactNode, useState } from 'react'
import { IconButton } from '../ui/Button.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import { Segments } from '../ui/Segments.tsx'
import { useShortcut } from '../ui/shortcuts.tsx'
import { useKept } from './view.ts'

const KEYS = {
  '] [': 'Next and previous file',
  'N P': 'Next and previous change',
  'J K': 'Next and previous line. With Shift, extend the range',
  'H L': 'The old or the new side, in the split view',
  C: 'Comment on the chosen lines',
  E: 'More context around them',
  V: 'Mark the file as viewed and go on',
  X: 'Fold or unfold the file',
  S: 'Unified or split view',
  T: 'Show or hide the file tree',
  R: 'Request changes',
}

const LAYOUTS = [
  { value: 'unified', label: 'Unified' },
  { value: 'split', label: 'Split' },
] as const

export function Toolbar({ onTree, children }: { onTree: () => void; children: ReactNode }): ReactElement {
  const split = useKept((kept) => kept.split)
  const [help, setHelp] = useState(false)
  useShortcut('s', () => useKept.setState({ split: !split }))
  useShortcut('t', onTree)
  return (
    <div className="flex h-11 shrink-0 items-center gap-2 overflow-hidden border-b px-2">
      <IconButton icon={PanelLeft} label="Show or hide the file tree" onClick={onTree} />
      {children}
      <IconButton icon={Keyboard} label="Review keys" className="ml-auto" onClick={() => setHelp(true)} />
      <Segments
        label="Layout"
        value={split ? 'split' : 'unified'}
        options={LAYOUTS}
        onChange={(layout) => useKept.setState({ split: layout === 'split' })}
      />
      {help && (
        <Dialog title="Review keys" onClose={() => setHelp(false)}>
          <dl className="grid grid-cols-[3rem_1fr] gap-y-1.5">
            {Object.entries(KEYS).map(([keys, effect]) => (
              <Fragment key={keys}>
                <dt className="font-mono text-muted">{keys}</dt>
                <dd>{effect}</dd>
              </Fragment>
            ))}
          </dl>
        </Dialog>
      )}
    </div>
  )
}
