import { ExternalLink, Plus, Square, SquareTerminal } from 'lucide-react'
import type { ReactElement } from 'react'
import type { Card, TaskDetail, TerminalInfo } from '#shared/task.ts'
import { act } from '../data/client.ts'
import { Button } from '../ui/Button.tsx'
import { Empty } from '../ui/layout.tsx'
import { onDemand } from '../ui/onDemand.tsx'
import { Segments } from '../ui/Segments.tsx'
import { openShell, showTerminal } from './open.ts'

const TerminalView = onDemand(async () => (await import('./TerminalView.tsx')).TerminalView)

const NAMES: Record<TerminalInfo['kind'], string> = {
  agent: 'Agent',
  shell: 'Shell',
  app: 'App',
  setup: 'Setup',
}

export function AppLink({ url }: { url: string }): ReactElement {
  return (
    <a
      href={url}
      target="_blank"
      rel="noreferrer"
      className="flex min-w-0 items-center gap-1.5 text-working hover:underline"
    >
      <ExternalLink />
      <span className="truncate">{url}</span>
    </a>
  )
}

export function TerminalTab({
  card,
  detail,
  chosen,
}: {
  card: Card
  detail: TaskDetail
  chosen?: string
}): ReactElement {
  const { terminals } = detail
  const running = terminals.filter((terminal) => terminal.running)
  const shown =
    terminals.find(({ key }) => key === chosen) ??
    running.find(({ kind }) => kind === 'agent') ??
    running[0] ??
    terminals[0]
  const shellButton = card.facts.hasWorktree && !running.some(({ kind }) => kind === 'shell') && (
    <Button icon={Plus} onClick={() => openShell(card)}>
      Open a shell
    </Button>
  )
  if (!shown) {
    return (
      <Empty icon={SquareTerminal} title="No terminal is open">
        <p>
          {shellButton
            ? 'A shell starts in this task’s worktree.'
            : 'A task has terminals while it has a worktree.'}
        </p>
        {shellButton}
      </Empty>
    )
  }
  return (
    <>
      <div className="flex h-11 shrink-0 items-center gap-2 border-b px-3">
        <Segments
          label="Terminals"
          value={shown.key}
          options={terminals.map(({ key, kind }) => ({ value: key, label: NAMES[kind] }))}
          onChange={(key) => showTerminal(card, key)}
        />
        {shellButton}
        {shown.running && shown.url && <AppLink url={shown.url} />}
        <span className="min-w-0 flex-1 truncate text-right text-sm text-muted">
          {shown.running ? 'Shift Esc leaves the terminal' : 'Ended'}
        </span>
        {shown.running && (shown.kind === 'shell' || shown.kind === 'app') && (
          <Button icon={Square} onClick={() => act('terminal.stop', { key: shown.key })}>
            Stop {shown.kind}
          </Button>
        )}
      </div>

      <TerminalView terminalKey={shown.key} readOnly={!shown.running} />
    </>
  )
}
