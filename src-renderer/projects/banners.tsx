import { X } from 'lucide-react'
import type { ReactElement, ReactNode } from 'react'
import { create } from 'zustand'
import { counted } from '#shared/format.ts'
import type { Project } from '#shared/project.ts'
import { navigate } from '../app/route.ts'
import { act, useRead } from '../data/client.ts'
import { Button, IconButton } from '../ui/Button.tsx'
import { Select } from '../ui/fields.tsx'
import { Notice, type Tone } from '../ui/layout.tsx'
import { onDemand } from '../ui/onDemand.tsx'
import { WithCode } from '../ui/WithCode.tsx'

const IdentityRemedy = onDemand(async () => (await import('./repair.tsx')).IdentityRemedy)

function Banner({ tone, text, children }: { tone: Tone; text: string; children: ReactNode }): ReactElement {
  return (
    <Notice tone={tone} className="mx-3 mt-2 flex shrink-0 items-center gap-2 py-1.5!">
      <p className="line-clamp-3 flex-1">
        <WithCode text={text} />
      </p>
      {children}
    </Notice>
  )
}

export function locate(projectId: number): void {
  act('desktop.pickFolder', {}, (path) => path && act('project.update', { projectId, path }))
}

/** Says why the project's tasks cannot start, and offers the remedy. */
export function HealthBanner({ project }: { project: Project }): ReactElement | null {
  const projectId = project.id
  // The repository changes behind Forge's back, and no feed tells of that.
  const { data: health, refetch } = useRead('project.health', { projectId }, { staleTime: 0 })
  if (!health?.problem) return null
  const isBaseGone = !health.missing && !health.branches.includes(project.baseBranch)
  return (
    <Banner tone="needs" text={health.problem}>
      {health.missing && <Button onClick={() => locate(projectId)}>Locate…</Button>}
      {isBaseGone && (
        <Select
          aria-label="Choose a base branch"
          className="text-text"
          value=""
          onChange={({ target }) => act('project.update', { projectId, baseBranch: target.value })}
        >
          <option value="">Choose a base branch…</option>
          {health.branches.map((branch) => (
            <option key={branch}>{branch}</option>
          ))}
        </Select>
      )}
      {!health.missing && !isBaseGone && (
        <IdentityRemedy path={project.path} onRepaired={() => void refetch()} />
      )}
      <Button onClick={() => void refetch()}>Check again</Button>
    </Banner>
  )
}

/** The projects that were just added, until the result of their trial is dismissed. */
export const useWatchedTrials = create<Record<number, boolean>>(() => ({}))

export function TrialBanner({
  project: { id: projectId, baseBranch },
}: {
  project: Project
}): ReactElement | null {
  const isWatched = useWatchedTrials((watched) => watched[projectId] ?? false)
  const trial = useRead('project.trial', { projectId }, { enabled: isWatched }).data
  if (!isWatched || !trial) return null
  const summary = (): [Tone, string] => {
    const unproven = trial.checks.filter(({ state }) => state !== 'passed').map(({ name }) => name)
    if (trial.running)
      return ['working', `Trying your commands on ${baseBranch}. You can write tasks meanwhile.`]
    if (trial.failure) return ['fail', trial.failure]
    if (unproven.length > 0)
      return ['fail', `${unproven.join(', ')} did not pass on ${baseBranch}, before any agent's change.`]
    const passed = trial.checks.length > 0 ? counted(trial.checks.length, 'check') : 'The setup command'
    return ['pass', `${passed} passed on ${baseBranch}.`]
  }
  const [tone, text] = summary()
  return (
    <Banner tone={tone} text={text}>
      <Button onClick={() => navigate({ screen: 'project', projectId })}>Details</Button>
      <IconButton
        icon={X}
        label="Dismiss"
        onClick={() => useWatchedTrials.setState({ [projectId]: false })}
      />
    </Banner>
  )
}
