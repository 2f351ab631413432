import { useMutation } from '@tanstack/react-query'
import { Play } from 'lucide-react'
import { type ReactElement, useState } from 'react'
import type { Project } from '#shared/project.ts'
import { navigate } from '../app/route.ts'
import { act, call, useRead } from '../data/client.ts'
import { useFormDraft } from '../data/drafts.ts'
import { LandingFields } from '../github/LandingFields.tsx'
import { CheckList } from '../review/CheckList.tsx'
import { Button } from '../ui/Button.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import { Field, Input } from '../ui/fields.tsx'
import { Notice, TopBar } from '../ui/layout.tsx'
import { Panel, Panels } from '../ui/Panel.tsx'
import { useShortcut } from '../ui/shortcuts.tsx'
import { HealthBanner, locate } from './banners.tsx'
import { CommandFields } from './CommandFields.tsx'
import { AgentFields, BaseBranchField, BranchFields, type ProjectEdits, tidied } from './fields.tsx'

function Trial({ project, isEdited }: { project: Project; isEdited: boolean }): ReactElement {
  const projectId = project.id
  const trial = useRead('project.trial', { projectId }).data
  const hasCommands = project.settings.setupCommand !== '' || project.settings.checks.length > 0
  const hint = (): string => {
    if (trial?.running) return 'Running the setup command and the checks…'
    if (isEdited) return 'Save your changes to try them.'
    if (!hasCommands) return 'Add a setup command or a check, then try it here.'
    return 'Runs the setup command and the checks in a worktree of their own.'
  }
  return (
    <Panel
      title={`Trial on ${project.baseBranch}`}
      action={
        <Button
          icon={Play}
          disabled={trial?.running || isEdited || !hasCommands}
          onClick={() => act('project.try', { projectId })}
        >
          Try now
        </Button>
      }
    >
      <p className="text-sm text-muted">{hint()}</p>
      {trial?.failure && <Notice tone="fail">{trial.failure}</Notice>}
      {trial && trial.checks.length > 0 && <CheckList checks={trial.checks} />}
    </Panel>
  )
}

function RemoveDialog({
  project,
  onRemoved,
  onClose,
}: {
  project: Project
  onRemoved: () => void
  onClose: () => void
}): ReactElement {
  const run = async (): Promise<void> => {
    await call('project.remove', { projectId: project.id })
    onRemoved()
    navigate({ screen: 'home' })
  }
  return (
    <Dialog
      title={`Remove ${project.name}?`}
      onClose={onClose}
      submit={{ label: 'Remove project', run, danger: true }}
    >
      <p>Forge forgets this project with its tasks and their history. That cannot be undone.</p>
      <p className="text-muted">
        Your repository and your files stay as they are, and so does every branch with work that has not
        landed.
      </p>
    </Dialog>
  )
}

export function ProjectScreen({ project }: { project: Project }): ReactElement {
  const projectId = project.id
  const [edits, setEdits] = useFormDraft<ProjectEdits | null>(`project:${projectId}`, null)
  const { name, baseBranch, ...changed } = edits ?? {}
  const settings = { ...project.settings, ...changed }
  const health = useRead('project.health', { projectId }).data
  const [isRemoving, setRemoving] = useState(false)
  const edit = (change: ProjectEdits): void => setEdits({ ...edits, ...change })
  const discard = (): void => setEdits(null)
  const save = useMutation({
    mutationFn: async () =>
      call('project.update', { projectId, name, baseBranch, settings: tidied(changed) }),
    onSuccess: discard,
  })
  useShortcut('Mod+Enter', () => save.mutate(), edits !== null)
  const suggested = health?.suggestions?.checks.filter((check) =>
    settings.checks.every(({ name: taken, command }) => taken !== check.name && command !== check.command),
  )

  return (
    <>
      <TopBar>
        <h1 className="truncate font-semibold">{project.name}</h1>
        <span className="flex-1 whitespace-nowrap text-muted">Project settings</span>
        <span role="status" className="text-sm text-muted">
          {edits ? 'Unsaved changes' : save.isSuccess && 'Saved'}
        </span>
        {edits && (
          <Button look="quiet" onClick={discard}>
            Discard
          </Button>
        )}
        <Button
          look="primary"
          keys="Mod+Enter"
          disabled={!edits || save.isPending}
          onClick={() => save.mutate()}
        >
          Save
        </Button>
      </TopBar>
      <HealthBanner project={project} />
      {edits && save.error && (
        <Notice tone="fail" className="mx-3 mt-2">
          {save.error.message}
        </Notice>
      )}
      <Panels>
        <Panel title="Repository">
          <div className="grid grid-cols-2 gap-3">
            <Field label="Project name">
              <Input
                maxLength={100}
                value={name ?? project.name}
                onChange={({ target }) => edit({ name: target.value })}
              />
            </Field>
            <BaseBranchField
              value={baseBranch ?? project.baseBranch}
              branches={health?.branches ?? []}
              onChange={(branch) => edit({ baseBranch: branch })}
            />
          </div>
          <div className="flex items-center gap-3">
            <code className="flex-1 wrap-anywhere text-muted">{project.path}</code>
            <Button size="small" onClick={() => locate(projectId)}>
              Change folder…
            </Button>
          </div>
        </Panel>
        <Panel title="Landing">
          <LandingFields
            path={project.path}
            branch={baseBranch ?? project.baseBranch}
            settings={settings}
            edit={edit}
          />
        </Panel>
        <Panel title="Commands">
          <CommandFields settings={settings} edit={edit} />
          {suggested && suggested.length > 0 && (
            <div className="flex flex-wrap items-center gap-1.5 text-sm">
              <span className="text-muted">Found in the repository:</span>
              {suggested.map((check) => (
                <Button
                  key={check.name}
                  size="small"
                  onClick={() => edit({ checks: [...settings.checks, check] })}
                >
                  Add <code>{check.command}</code>
                </Button>
              ))}
            </div>
          )}
        </Panel>
        <Trial project={project} isEdited={edits !== null} />
        <Panel title="Agents">
          <AgentFields settings={settings} edit={edit} />
        </Panel>
        <Panel title="Branches and worktrees">
          <BranchFields settings={settings} edit={edit} />
        </Panel>
        <div className="flex items-center gap-3">
          <Button look="danger" onClick={() => setRemoving(true)}>
            Remove project…
          </Button>
          <p className="text-sm text-muted">Your repository and your files are not touched.</p>
        </div>
      </Panels>
      {isRemoving && (
        <RemoveDialog project={project} onRemoved={discard} onClose={() => setRemoving(false)} />
      )}
    </>
  )
}
