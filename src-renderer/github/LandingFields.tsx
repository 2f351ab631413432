import { useMutation } from '@tanstack/react-query'
import type { ReactElement } from 'react'
import type { ProjectSettings } from '#shared/project.ts'
import { call, useRead } from '../data/client.ts'
import { Button } from '../ui/Button.tsx'
import { Checkbox, Field, Select } from '../ui/fields.tsx'
import { Notice } from '../ui/layout.tsx'

type Landing = ProjectSettings['landing']

interface LandingProps {
  path: string
  branch: string
  settings: ProjectSettings
  edit: (change: Partial<ProjectSettings>) => void
}

const LANDINGS: Record<Landing, { label: string; means: string }> = {
  local: { label: 'Locally', means: 'Approval moves your local base branch.' },
  pull_request: {
    label: 'By pull request',
    means: 'Tasks start from the fetched base, and approval opens a pull request.',
  },
  push: {
    label: 'By pushing the branch',
    means: 'Tasks start from the fetched base, and you merge their branches on the remote.',
  },
}

/** Contacts the remote only when the person presses the button. */
export function LandingFields({ path, branch, settings, edit }: LandingProps): ReactElement | null {
  const remotes = useRead('github.remotes', { path }, { staleTime: 0 }).data
  const { landing, push, requireCi } = settings
  const remote = remotes?.find(({ name }) => name === settings.remote) ?? remotes?.[0]
  const choose = (change: Partial<ProjectSettings>): void =>
    edit({ ...(remote && { remote: remote.name }), ...change })
  const proposal = useMutation({
    mutationFn: () => call('github.propose', { path, branch, remote: remote?.name ?? '' }),
    onSuccess: (proposed) => choose({ landing: proposed.landing, requireCi: proposed.requireCi }),
  })
  if (!remotes) return null
  if (!remote && landing === 'local' && !push)
    return <p className="text-sm text-muted">Work lands locally. Add a git remote to land by pull request.</p>
  return (
    <>
      <div className="grid grid-cols-2 gap-3">
        <Field label="Work lands" hint={LANDINGS[landing].means}>
          <Select value={landing} onChange={({ target }) => choose({ landing: target.value as Landing })}>
            {Object.entries(LANDINGS).map(([value, { label }]) => (
              <option key={value} value={value} disabled={value === 'pull_request' && !remote?.host}>
                {label}
              </option>
            ))}
          </Select>
        </Field>
        <div className="flex items-start gap-1.5 *:first:flex-1">
          <Field label="Remote" hint={remote?.host}>
            <Select value={remote?.name} onChange={({ target }) => edit({ remote: target.value })}>
              {remotes.map(({ name }) => (
                <option key={name}>{name}</option>
              ))}
            </Select>
          </Field>
          {remote?.host && (
            <Button
              className="mt-5.5"
              title={`Asks how ${branch} is protected, and proposes a way of landing.`}
              disabled={proposal.isPending}
              onClick={() => proposal.mutate()}
            >
              {proposal.isPending ? 'Asking…' : 'Ask GitHub'}
            </Button>
          )}
        </div>
      </div>
      {proposal.error && <Notice tone="fail">{proposal.error.message}</Notice>}
      {proposal.data && (
        <Notice>
          {proposal.data.reason} Forge proposes landing {LANDINGS[proposal.data.landing].label.toLowerCase()}.
        </Notice>
      )}
      {landing === 'local' && (
        <Checkbox checked={push} onChange={({ target }) => choose({ push: target.checked })}>
          Also push each approved branch
        </Checkbox>
      )}
      {landing === 'pull_request' && (
        <Checkbox checked={requireCi} onChange={({ target }) => choose({ requireCi: target.checked })}>
          CI is a required check: merging takes green CI, or a reason
        </Checkbox>
      )}
    </>
  )
}
