import { Keyboard, PanelLeft } from 'lucide-react'
import type { ReactElement, ReactNode } from 'react'
import { APP_COMMANDS } from '../app/commands.tsx'
import { IconButton } from '../ui/Button.tsx'
import { Segments } from '../ui/Segments.tsx'
import { useShortcut } from '../ui/shortcuts.tsx'
import { useKept } from './view.ts'

const LAYOUTS = [
  { value: 'unified', label: 'Unified' },
  { value: 'split', label: 'Split' },
] as const

export function Toolbar({ onTree, children }: { onTree: () => void; children: ReactNode }): ReactElement {
  const split = useKept((kept) => kept.split)
  useShortcut('s', () => useKept.setState({ split: !split }))
  useShortcut('t', onTree)
  return (
    <div className="flex h-11 shrink-0 items-center gap-2 overflow-hidden border-b px-2">
      <IconButton icon={PanelLeft} label="Show or hide the file tree" onClick={onTree} />
      {children}
      <IconButton
        icon={Keyboard}
        label={APP_COMMANDS.shortcuts.label}
        className="ml-auto"
        onClick={APP_COMMANDS.shortcuts.run}
      />
      <Segments
        label="Layout"
        value={split ? 'split' : 'unified'}
        options={LAYOUTS}
        onChange={(layout) => useKept.setState({ split: layout === 'split' })}
      />
    </div>
  )
}
