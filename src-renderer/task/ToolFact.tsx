import {
  FilePlus,
  FileSearch,
  Globe,
  ListTree,
  type LucideIcon,
  Pencil,
  Search,
  SquareTerminal,
  Wrench,
} from 'lucide-react'
import type { ReactElement } from 'react'
import type { ToolCall } from '#shared/agent.ts'
import { duration } from '#shared/format.ts'
import { LineCounts } from '../ui/layout.tsx'
import { Fact, type Fold } from './Fact.tsx'

const KINDS: Record<ToolCall['kind'], { icon: LucideIcon; done: string; running: string; wanted: string }> = {
  read: { icon: FileSearch, done: 'Read', running: 'Reading', wanted: 'read' },
  search: { icon: Search, done: 'Searched for', running: 'Searching for', wanted: 'search for' },
  create: { icon: FilePlus, done: 'Created', running: 'Creating', wanted: 'create' },
  edit: { icon: Pencil, done: 'Edited', running: 'Editing', wanted: 'edit' },
  command: { icon: SquareTerminal, done: 'Ran', running: 'Running', wanted: 'run' },
  fetch: { icon: Globe, done: 'Fetched', running: 'Fetching', wanted: 'fetch' },
  forge: { icon: ListTree, done: '', running: '', wanted: '' },
  other: { icon: Wrench, done: 'Used', running: 'Using', wanted: 'use' },
}

/** A longer target, such as a script, is cut on the line and whole under Show. */
const MAX_TARGET_CHARS = 160

function verbOf({ kind, state }: ToolCall): string {
  const { done, running, wanted } = KINDS[kind]
  const failed = kind === 'command' ? done : `Failed to ${wanted}`
  return {
    done,
    running,
    failed,
    denied: `Not allowed to ${wanted}`,
    stopped: `Stopped ${running.toLowerCase()}`,
  }[state]
}

const TONES = {
  running: 'running',
  failed: 'fail',
  denied: 'warn',
  done: undefined,
  stopped: undefined,
} as const

export function ToolFact({
  call,
  durationMs,
  fold,
}: {
  call: ToolCall
  durationMs: number | null
  fold: Fold
}): ReactElement {
  const { kind, target, state, output, exitCode, added, removed } = call
  const [line = ''] = target.slice(0, MAX_TARGET_CHARS).split('\n', 1)
  const isCut = line !== target
  const shown = isCut ? `${line}…` : line
  const ran = kind === 'command' && state !== 'denied'
  const failed = state === 'failed' && 'failed'
  const result = [
    exitCode === undefined ? failed : `exit ${exitCode}`,
    durationMs !== null && duration(durationMs),
  ]
  const counts = state === 'done' && added !== undefined && (
    <LineCounts added={added} removed={removed ?? 0} />
  )
  return (
    <Fact
      icon={KINDS[kind].icon}
      tone={TONES[state]}
      aside={ran ? result.filter(Boolean).join(' · ') : counts || (kind === 'forge' && failed)}
      detail={[isCut && target, output].filter(Boolean).join('\n\n')}
      fold={fold}
    >
      {kind === 'forge' ? (
        shown
      ) : (
        <>
          {verbOf(call)} <code>{shown}</code>
        </>
      )}
    </Fact>
  )
}
