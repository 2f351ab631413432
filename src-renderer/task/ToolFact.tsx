import type { ReactElement } from 'react'
import type { Permission, ToolCall } from '#shared/agent.ts'
import { duration } from '#shared/format.ts'
import { useRead } from '../data/client.ts'
import { LineCounts } from '../ui/layout.tsx'
import { DOING_ICONS } from './doing.ts'
import { Fact, type Fold } from './Fact.tsx'

const VERBS: Record<ToolCall['kind'], { done: string; running: string; wanted: string }> = {
  read: { done: 'Read', running: 'Reading', wanted: 'read' },
  search: { done: 'Searched for', running: 'Searching for', wanted: 'search for' },
  create: { done: 'Created', running: 'Creating', wanted: 'create' },
  edit: { done: 'Edited', running: 'Editing', wanted: 'edit' },
  command: { done: 'Ran', running: 'Running', wanted: 'run' },
  fetch: { done: 'Fetched', running: 'Fetching', wanted: 'fetch' },
  forge: { done: '', running: '', wanted: '' },
  other: { done: 'Used', running: 'Using', wanted: 'use' },
}

/** A longer target, such as a script, is cut on the line and whole under Show. */
const MAX_TARGET_CHARS = 160

function verbOf({ kind, state }: ToolCall): string {
  const { done, running, wanted } = VERBS[kind]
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

interface ToolFactProps {
  call: ToolCall
  durationMs: number | null
  fold: Fold
  /** It has not been allowed yet. */
  isHeld?: boolean
}

function asksFor(permission: Permission | undefined, { target }: ToolCall): boolean {
  if (permission?.kind === 'command') return permission.command === target
  return (
    permission?.kind === 'edit' &&
    permission.paths.some((path) => path.replaceAll('\\', '/').endsWith(`/${target}`))
  )
}

/** Agents announce a call before they ask for it, and one that still waits must not be shown as running. */
export function OpenToolFact({ taskId, ...props }: ToolFactProps & { taskId: number }): ReactElement {
  const decisions = useRead('task.get', { taskId }).data?.decisions
  return <ToolFact {...props} isHeld={decisions?.some(({ permission }) => asksFor(permission, props.call))} />
}

export function ToolFact({ call, durationMs, fold, isHeld }: ToolFactProps): ReactElement {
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
      icon={DOING_ICONS[kind]}
      tone={isHeld ? 'warn' : TONES[state]}
      aside={ran ? result.filter(Boolean).join(' · ') : counts || (kind === 'forge' && failed)}
      detail={[isCut && target, output].filter(Boolean).join('\n\n')}
      fold={fold}
    >
      {kind === 'forge' ? (
        shown
      ) : (
        <>
          {isHeld ? `Waits to ${VERBS[kind].wanted}` : verbOf(call)} <code>{shown}</code>
        </>
      )}
    </Fact>
  )
}
