import { useMutation } from '@tanstack/react-query'
import { FolderOpen, ShieldAlert } from 'lucide-react'
import { type ReactElement, useEffect, useEffectEvent, useRef, useState } from 'react'
import { DEFAULT_PROJECT_SETTINGS, type Inspection } from '#shared/project.ts'
import { navigate } from '../app/route.ts'
import { act, call } from '../data/client.ts'
import { LandingFields } from '../github/LandingFields.tsx'
import { Button } from '../ui/Button.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import { Field, ignoreEnter, Input } from '../ui/fields.tsx'
import { Notice } from '../ui/layout.tsx'
import { isPress } from '../ui/shortcuts.tsx'
import { WithCode } from '../ui/WithCode.tsx'
import { useWatchedTrials } from './banners.tsx'
import { Clone, isCloneUrl } from './Clone.tsx'
import { CommandFields } from './CommandFields.tsx'
import { BaseBranchField, type ProjectEdits, tidied } from './fields.tsx'
import { type Identity, IdentityFields, isComplete, NO_IDENTITY } from './repair.tsx'
import { SampleButton } from './SampleButton.tsx'

type Flaw = Extract<Inspection, { advice: string }>

const FIRST_COMMIT = 'The first commit holds every file in the folder that git does not ignore.'

const REMEDIES: Record<Flaw['kind'], { label: string; effect: string }> = {
  not_repository: { label: 'Create the repository', effect: FIRST_COMMIT },
  no_commits: { label: 'Make the first commit', effect: FIRST_COMMIT },
  no_identity: {
    label: 'Set identity',
    effect: 'It is saved for this repository only. Nothing is committed.',
  },
}

function Remedy({
  flaw,
  busy,
  onRepair,
}: {
  flaw: Flaw
  busy: boolean
  onRepair: (identity?: Identity) => void
}): ReactElement {
  const [identity, setIdentity] = useState(NO_IDENTITY)
  const { label, effect } = REMEDIES[flaw.kind]
  return (
    <>
      <Notice tone="needs">
        <WithCode text={flaw.advice} />
      </Notice>
      {!flaw.hasIdentity && <IdentityFields identity={identity} onChange={setIdentity} />}
      <div className="flex items-center gap-3">
        <Button
          disabled={busy || !(flaw.hasIdentity || isComplete(identity))}
          onClick={() => onRepair(flaw.hasIdentity ? undefined : identity)}
        >
          {label}
        </Button>
        <p className="text-sm text-muted">{effect}</p>
      </div>
    </>
  )
}

export function AddProjectDialog({
  startIn,
  onClose,
}: {
  startIn?: string
  onClose: () => void
}): ReactElement {
  const [path, setPath] = useState(startIn ?? '')
  const [found, setFound] = useState<Inspection>()
  const [{ baseBranch, ...edits }, setEdits] = useState<ProjectEdits>({})
  const cloneButton = useRef<HTMLButtonElement>(null)
  const edit = (change: ProjectEdits): void => setEdits((before) => ({ ...before, ...change }))
  const look = useMutation({ mutationFn: (read: () => Promise<Inspection>) => read() })
  // These callbacks fire for the latest look only, and not once the path has changed.
  const show = (read: () => Promise<Inspection>): void => look.mutate(read, { onSuccess: setFound })
  const inspect = (folder: string): void => show(() => call('project.inspect', { path: folder }))
  const start = useEffectEvent(() => startIn && inspect(startIn))
  useEffect(() => void start(), [])
  const changePath = (folder: string): void => {
    setPath(folder)
    setFound(undefined)
    setEdits({})
    look.reset()
  }
  const take = (folder: string): void => {
    changePath(folder)
    inspect(folder)
  }
  const browse = (): void => act('desktop.pickFolder', {}, (folder) => folder && take(folder))

  const ready = found?.kind === 'ready' ? found : undefined
  const settings = { ...DEFAULT_PROJECT_SETTINGS, ...ready?.suggestions, ...edits }
  const add = async (): Promise<void> => {
    if (found?.kind === 'known') return navigate({ screen: 'board', projectId: found.projectId })
    const project = await call('project.add', { path, baseBranch, settings: tidied(settings) })
    const { setupCommand, checks } = project.settings
    useWatchedTrials.setState({ [project.id]: setupCommand !== '' || checks.length > 0 })
    navigate({ screen: 'board', projectId: project.id })
  }

  return (
    <Dialog
      wide
      title="Add project"
      onClose={onClose}
      submit={{
        label: found?.kind === 'known' ? 'Open it' : 'Trust and add',
        run: add,
        disabled: !ready && found?.kind !== 'known',
      }}
      footer={
        ready ? (
          <p className="flex gap-2 text-sm text-muted">
            <ShieldAlert className="mt-0.5" />
            Adding it means trusting it: its git hooks and agent settings will run, and checks execute what
            agents write.
          </p>
        ) : (
          !path && <SampleButton look="quiet" className="-ml-2.5" onMade={onClose} />
        )
      }
    >
      <div className="flex flex-col gap-3.5" onKeyDown={ignoreEnter}>
        <div className="flex items-end gap-2 *:first:flex-1">
          <Field label="Folder">
            <Input
              autoFocus
              placeholder="The path of a git repository, or an address to clone"
              value={path}
              onChange={({ target }) => changePath(target.value)}
              onKeyDown={(event) => {
                if (!isPress(event, 'Enter') || !path.trim()) return
                if (isCloneUrl(path)) cloneButton.current?.click()
                else inspect(path)
              }}
            />
          </Field>
          {path.trim() && !found && !isCloneUrl(path) && (
            <Button keys="Enter" disabled={look.isPending} onClick={() => inspect(path)}>
              Continue
            </Button>
          )}
          <Button icon={FolderOpen} onClick={browse}>
            Browse…
          </Button>
        </div>
        {isCloneUrl(path) && <Clone url={path} starter={cloneButton} onCloned={take} />}
        {look.isPending && <p className="text-sm text-muted">Looking at the folder…</p>}
        {found?.kind === 'known' && <Notice>This repository is already a project.</Notice>}
        {found && 'advice' in found && (
          <Remedy
            flaw={found}
            busy={look.isPending}
            onRepair={(identity) => show(() => call('project.repair', { path: found.root, identity }))}
          />
        )}
        {look.error && <Notice tone="fail">{look.error.message}</Notice>}
        {ready && (
          <>
            <p className="text-sm text-muted">
              Found the repository <code className="wrap-anywhere text-text">{ready.root}</code>. Nothing from
              it has run yet. Confirm the commands below, and Forge tries them on the base branch.
            </p>
            <CommandFields settings={settings} edit={edit} />
            <BaseBranchField
              value={baseBranch ?? ready.baseBranch}
              branches={ready.branches}
              onChange={(branch) => edit({ baseBranch: branch })}
            />
            <LandingFields
              path={ready.root}
              branch={baseBranch ?? ready.baseBranch}
              settings={settings}
              edit={edit}
            />
          </>
        )}
      </div>
    </Dialog>
  )
}
