import {
  CircleAlert,
  CircleCheck,
  CircleMinus,
  CircleStop,
  CircleX,
  Clock,
  LoaderCircle,
  type LucideIcon,
  RotateCw,
} from 'lucide-react'
import { type ReactElement, useState } from 'react'
import { duration } from '#shared/format.ts'
import { checkTerminal, type Verification } from '#shared/verification.ts'
import { IconButton } from '../ui/Button.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import { onDemand } from '../ui/onDemand.tsx'

const TerminalView = onDemand(async () => (await import('../terminal/TerminalView.tsx')).TerminalView)

const STATES: Record<Verification['state'], { icon: LucideIcon; colour: string; meaning: string }> = {
  waiting: { icon: Clock, colour: 'text-muted', meaning: 'It waits for its turn.' },
  running: { icon: LoaderCircle, colour: 'text-working', meaning: 'It is running.' },
  passed: { icon: CircleCheck, colour: 'text-pass', meaning: 'It passed.' },
  failed: { icon: CircleX, colour: 'text-fail', meaning: 'It failed.' },
  void: {
    icon: CircleAlert,
    colour: 'text-needs',
    meaning: 'The files changed while it ran, so it proves nothing.',
  },
  stopped: { icon: CircleStop, colour: 'text-muted', meaning: 'It was stopped before it had a result.' },
  skipped: {
    icon: CircleMinus,
    colour: 'text-muted',
    meaning: 'None of its paths changed, so it did not run.',
  },
}

function Output({ check, onClose }: { check: Verification; onClose: () => void }): ReactElement {
  return (
    <Dialog wide title={check.name} onClose={onClose}>
      <p className="wrap-anywhere">
        <code>{check.command}</code>
        <span className={`block text-sm ${STATES[check.state].colour}`}>{STATES[check.state].meaning}</span>
      </p>
      {check.state === 'running' ? (
        <div className="flex h-96 shrink-0 flex-col overflow-hidden rounded-md border">
          <TerminalView terminalKey={checkTerminal(check.id)} readOnly />
        </div>
      ) : (
        // Reversed, so that it opens at the end, where a failure is.
        <div
          tabIndex={0}
          className="flex max-h-96 flex-col-reverse overflow-y-auto rounded-md border bg-canvas p-2.5"
        >
          <pre className="wrap-anywhere whitespace-pre-wrap">{check.output || 'No output.'}</pre>
        </div>
      )}
    </Dialog>
  )
}

interface CheckListProps {
  checks: Verification[]
  onRerun?: (check: Verification) => void
}

export function CheckList({ checks, onRerun }: CheckListProps): ReactElement {
  const [opened, setOpened] = useState<string>()
  const open = checks.find(({ name }) => name === opened)
  return (
    <ul className="-mx-1.5">
      {checks.map((check) => {
        const { name, state, required, durationMs } = check
        const { icon: Icon, colour, meaning } = STATES[state]
        const timed = durationMs !== null && (state === 'passed' || state === 'failed')
        return (
          <li key={check.id} className="flex items-center">
            <button
              type="button"
              title={`${required ? 'Required' : 'Optional'}. ${meaning} Click for its output.`}
              className="flex h-6.5 min-w-0 flex-1 items-center gap-2 rounded-md px-1.5 hover:bg-sunken"
              onClick={() => setOpened(name)}
            >
              <Icon aria-label={timed ? state : undefined} className={colour} />
              <span className="truncate">{name}</span>
              {!required && <span className="text-xs text-muted">optional</span>}
              <span className="ml-auto text-sm whitespace-nowrap text-muted">
                {timed ? duration(durationMs) : state}
              </span>
            </button>
            {onRerun && (
              <IconButton
                icon={RotateCw}
                size="small"
                label={`Rerun ${name}`}
                disabled={state === 'waiting' || state === 'running'}
                onClick={() => onRerun(check)}
              />
            )}
          </li>
        )
      })}
      {open && <Output check={open} onClose={() => setOpened(undefined)} />}
    </ul>
  )
}
