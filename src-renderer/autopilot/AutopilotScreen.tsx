import { FolderOutput, Pause, Play, Plus, Square } from 'lucide-react'
import type { ReactElement } from 'react'
import type { Night } from '#shared/autopilot.ts'
import type { Project } from '#shared/project.ts'
import { confirmLoss } from '../app/confirm.tsx'
import { navigate } from '../app/route.ts'
import { act, call, useRead } from '../data/client.ts'
import { usePending } from '../data/usePending.ts'
import { clockTime } from '../task/time.ts'
import { tellOfExport } from '../tree/ExportDialog.tsx'
import { Button } from '../ui/Button.tsx'
import { Select } from '../ui/fields.tsx'
import { Badge, type Tone, TopBar } from '../ui/layout.tsx'
import { keysText, useShortcut } from '../ui/shortcuts.tsx'
import { NewNight } from './NewNight.tsx'
import { Report } from './Report.tsx'

const STATES: Record<Night['state'], { label: string; tone: Tone }> = {
  running: { label: 'Running', tone: 'working' },
  testing_workflows: { label: 'Testing workflows', tone: 'working' },
  paused: { label: 'Paused', tone: 'plain' },
  ended: { label: 'Ended', tone: 'plain' },
}

function Controls({ night: { task, state } }: { night: Night }): ReactElement {
  const taskId = task.id
  const isPaused = state === 'paused'
  const [pending, attempt] = usePending()
  const stop = (): void =>
    confirmLoss({
      title: 'Stop the night?',
      text: 'What has landed goes to your review. The other tasks stay on the board with their work. A night that has been stopped cannot be resumed.',
      label: 'Stop the night',
      run: () => call('autopilot.stop', { taskId }),
    })
  const toggle = (): void => attempt(() => call(isPaused ? 'task.start' : 'task.stop', { taskId }))
  const keys = isPaused ? 'Mod+g' : 'Mod+.'
  useShortcut(keys, toggle)
  return (
    <>
      <Button
        look={isPaused ? 'primary' : 'plain'}
        icon={isPaused ? Play : Pause}
        title={keysText(keys)}
        disabled={pending}
        onClick={toggle}
      >
        {isPaused ? 'Resume' : 'Pause'}
      </Button>
      <Button icon={Square} onClick={stop}>
        Stop
      </Button>
    </>
  )
}

interface ScreenProps {
  project: Project
  /** The id of a night's task. Without it the latest is shown, or the form if there has been none. */
  shown: number | 'new' | undefined
}

export function AutopilotScreen({ project, shown }: ScreenProps): ReactElement | null {
  const projectId = project.id
  const nights = useRead('autopilot.nights', { projectId }, { throwOnError: true }).data
  const canBegin = nights?.every(({ endedAt }) => endedAt !== null) ?? false
  const isNew = canBegin && (shown === 'new' || nights?.length === 0)
  const taskId = isNew ? undefined : (nights?.find((one) => one.taskId === shown) ?? nights?.[0])?.taskId
  const read = useRead('autopilot.report', { projectId, taskId }, { enabled: !!taskId, throwOnError: true })
  const night = read.data
  const show = (next: number | 'new'): void => navigate({ screen: 'autopilot', projectId, night: next })
  useShortcut('n', () => show('new'), canBegin && !isNew)
  if (!nights) return null
  return (
    <>
      <TopBar>
        <h1 className="font-semibold">Autopilot</h1>
        {nights.length > 0 && (
          <Select
            aria-label="Night"
            value={taskId ?? 'new'}
            onChange={({ target }) => show(Number(target.value) || 'new')}
          >
            {canBegin && <option value="new">A new night</option>}
            {nights.map((one) => (
              <option key={one.taskId} value={one.taskId}>
                Night {nights.length - nights.indexOf(one)} · {clockTime(one.startedAt)}
              </option>
            ))}
          </Select>
        )}
        {night && <Badge tone={STATES[night.state].tone}>{STATES[night.state].label}</Badge>}
        <span className="flex-1" />
        {night && night.records.length > 0 && (
          <Button
            icon={FolderOutput}
            title="Write the handoffs, test specs, results, reviews and blockers to .feat-tree/ralph/"
            onClick={() =>
              act('autopilot.export', { taskId: night.task.id }, (report) =>
                tellOfExport(report, '.feat-tree/ralph/'),
              )
            }
          >
            Export
          </Button>
        )}
        {night && night.state !== 'ended' && <Controls night={night} />}
        {canBegin && !isNew && (
          <Button icon={Plus} keys="n" onClick={() => show('new')}>
            New night
          </Button>
        )}
      </TopBar>
      {isNew && <NewNight project={project} />}
      {night && <Report key={night.task.id} projectId={projectId} night={night} />}
    </>
  )
}
