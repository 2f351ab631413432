import type { ReactElement } from 'react'
import { Dialog } from '../ui/Dialog.tsx'
import { Section } from '../ui/layout.tsx'
import { keysText } from '../ui/shortcuts.tsx'

/** Each action with its keys, as `useShortcut` spells them and apart by spaces. */
const SCREENS: Record<string, Record<string, string>> = {
  Board: {
    'New task': 'c',
    Filter: '/',
    'Move among cards': '← ↑ ↓ →',
    Open: 'Enter',
    'Lift a card, and drop it': 'Space',
    'Select a card, or up to it': 'x Shift+x',
    "A card's actions": '.',
  },
  Task: {
    Back: 'Esc',
    'Activity, Plan, Changes, Terminal': 'Mod+1–4',
    'Start or resume': 'Mod+g',
    Stop: 'Mod+.',
    'Ready for review': 'Mod+d',
    Edit: 'Mod+e',
    'Write a message': 'm',
    'Interrupt and send': 'Mod+Shift+Enter',
    'Jump to the latest': 'End',
    'Comment on the plan': 'c',
    'Leave a terminal': 'Shift+Esc',
  },
  Review: {
    'Next and previous line': 'j k',
    'Select lines': 'Shift+j Shift+k',
    'Old and new side': 'h l',
    'Next and previous change': 'n p',
    'Next and previous file': '] [',
    Comment: 'c',
    'More context': 'e',
    Viewed: 'v',
    'Fold the file': 'x',
    'Split view, file tree': 's t',
    'Request changes': 'r',
    'Approve, unless you are typing': 'Mod+Shift+l',
  },
  Inbox: { 'Next and previous': 'j k', Answer: '1–9', Open: 'Enter' },
  'Features and workflows': {
    Search: '/',
    'Add an entry, or one inside': 'a +',
    'Build a new feature': 'n',
    'Start a task': 't',
    'Edit, move': 'e m',
    'Archive or delete': 'Delete',
    "An entry's actions": '.',
  },
  Autopilot: { 'New night': 'n', 'Pause, resume': 'Mod+. Mod+g', 'Review the night': 'r' },
  Memory: { 'New memory': 'c', Edit: 'e', Save: 'Mod+s' },
}

export function ShortcutSheet({
  everywhere,
  onClose,
}: {
  everywhere: { label: string; keys: string }[]
  onClose: () => void
}): ReactElement {
  const groups = {
    Everywhere: Object.fromEntries(everywhere.map(({ label, keys }) => [label, keys])),
    ...SCREENS,
  }
  return (
    <Dialog wide title="Keyboard shortcuts" onClose={onClose}>
      <div tabIndex={0} className="columns-2 gap-8 outline-none *:mb-4 *:break-inside-avoid">
        {Object.entries(groups).map(([title, actions]) => (
          <Section key={title} title={title}>
            {Object.entries(actions).map(([label, keys]) => (
              <p key={label} className="flex items-center gap-1">
                <span className="flex-1">{label}</span>
                {keys.split(' ').map((key) => (
                  <kbd
                    key={key}
                    className="min-w-5 rounded border px-1 text-center font-sans text-xs text-muted"
                  >
                    {keysText(key)}
                  </kbd>
                ))}
              </p>
            ))}
          </Section>
        ))}
      </div>
    </Dialog>
  )
}
