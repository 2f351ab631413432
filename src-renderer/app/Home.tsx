import { Plus } from 'lucide-react'
import type { ReactElement } from 'react'
import type { Status } from '#shared/task.ts'
import { useRead } from '../data/client.ts'
import { SampleButton } from '../projects/SampleButton.tsx'
import { Button } from '../ui/Button.tsx'
import { Notice } from '../ui/layout.tsx'
import { StatusIcon } from '../ui/status.tsx'
import { showAddProject } from './overlays.tsx'
import { navigate } from './route.ts'

const STEPS: { status: Status; title: string; text: string }[] = [
  {
    status: 'working',
    title: 'Start tasks',
    text: 'Each agent works in its own worktree, away from your files.',
  },
  { status: 'needs_you', title: 'Walk away', text: 'Questions and permissions wait for you in one inbox.' },
  {
    status: 'done',
    title: 'Land with proof',
    text: 'Work lands once it is approved and has passed your checks.',
  },
]

export function Home(): ReactElement {
  const agents = useRead('agent.list', {}).data
  return (
    <div className="m-auto flex w-full max-w-2xl flex-col gap-6 p-8">
      <div>
        <h1 className="text-xl font-semibold">Welcome to Forge</h1>
        <p className="mt-1 text-lg text-muted">Direct many coding agents, and trust what lands.</p>
      </div>
      <ol className="grid grid-cols-3 gap-3">
        {STEPS.map(({ status, title, text }) => (
          <li key={status} className="rounded-lg border bg-surface p-3">
            <h2 className="mb-1 flex items-center gap-1.5 font-medium">
              <StatusIcon status={status} />
              {title}
            </h2>
            <p className="text-sm text-muted">{text}</p>
          </li>
        ))}
      </ol>
      <div className="flex flex-col gap-2">
        <div className="flex gap-2">
          <Button look="primary" size="large" icon={Plus} onClick={showAddProject}>
            Add project
          </Button>
          <SampleButton size="large" />
        </div>
        <p className="text-sm text-muted">
          A project is any git repository. The sample is a small one with a scripted agent, and needs no
          account.
        </p>
      </div>
      {agents && !agents.some(({ installed, driver }) => installed && driver !== 'sample') && (
        <Notice tone="needs" className="flex items-center justify-between gap-3">
          No coding agent is installed. Forge runs Claude Code, Codex, Gemini CLI, OpenCode or any other that
          you have.
          <Button onClick={() => navigate({ screen: 'settings' })}>Get an agent</Button>
        </Notice>
      )}
    </div>
  )
}
