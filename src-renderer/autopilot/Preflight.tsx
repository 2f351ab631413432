import { CircleCheck, CircleX, LoaderCircle } from 'lucide-react'
import type { ReactElement } from 'react'
import { create } from 'zustand'
import type { PreflightResult } from '#shared/autopilot.ts'
import type { Input } from '#shared/contract/index.ts'
import { messageOf } from '#shared/problem.ts'
import { navigate } from '../app/route.ts'
import { call } from '../data/client.ts'
import { Fact } from '../task/Fact.tsx'
import { Button } from '../ui/Button.tsx'
import { Notice, Section } from '../ui/layout.tsx'

interface Preflight {
  projectId: number
  /** Stands for all that was tried, so that a later change shows. */
  subject: string
  running: boolean
  results: PreflightResult[]
  /** The names of the trials that are still under way. */
  pending: string[]
  error?: string
}

/** It goes on, and its findings stay, while the person is away mending them. */
export const usePreflight = create<{ last?: Preflight }>(() => ({}))

export function forgetPreflight(): void {
  usePreflight.setState({ last: undefined })
}

export async function runPreflight(input: Input<'autopilot.preflight'>, subject: string): Promise<void> {
  const show = (change: Partial<Preflight>): void =>
    usePreflight.setState(({ last }) => ({ last: last && { ...last, ...change } }))
  usePreflight.setState({
    last: { projectId: input.projectId, subject, running: true, results: [], pending: [] },
  })
  const unsubscribe = window.forge.subscribe((changes) => {
    const progress = changes.findLast((change) => change.topic === 'preflight')
    if (progress) show({ results: progress.results, pending: progress.pending })
  })
  const end = await call('autopilot.preflight', input).then(
    (results) => ({ results }),
    (error: unknown) => ({ results: [], error: messageOf(error) }),
  )
  unsubscribe()
  show({ ...end, running: false, pending: [] })
}

const PLACES = { project: 'Project settings', settings: 'Settings' }

function Failure({
  projectId,
  name,
  failure,
  mendIn,
}: PreflightResult & { projectId: number }): ReactElement {
  const [remedy, ...detail] = (failure ?? '').split('\n\n')
  const link = mendIn && (
    <Button
      size="small"
      onClick={() => navigate(mendIn === 'project' ? { screen: mendIn, projectId } : { screen: mendIn })}
    >
      {PLACES[mendIn]}
    </Button>
  )
  return (
    <Fact boxed icon={CircleX} tone="fail" aside={link} detail={detail.join('\n\n')}>
      <span className="block font-medium">Failed: {name}</span>
      <span className="text-text">{remedy}</span>
    </Fact>
  )
}

export function PreflightList({ projectId, results, pending, error }: Preflight): ReactElement {
  const failed = results.filter(({ failure }) => failure !== null)
  return (
    <Section title="Pre-flight">
      {error && <Notice tone="fail">{error}</Notice>}
      <div>
        {failed.map((result) => (
          <Failure key={result.name} projectId={projectId} {...result} />
        ))}
        {pending.map((name) => (
          <Fact key={name} icon={LoaderCircle} tone="running" aside="trying">
            {name}
          </Fact>
        ))}
        {results
          .filter(({ failure }) => failure === null)
          .map(({ name }) => (
            <Fact key={name} icon={CircleCheck} tone="pass">
              {name}
            </Fact>
          ))}
      </div>
    </Section>
  )
}
