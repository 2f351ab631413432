import { type ReactElement, useState } from 'react'
import { counted, shortId } from '#shared/format.ts'
import { show } from '../app/overlays.tsx'
import { call } from '../data/client.ts'
import { useProject } from '../data/projects.ts'
import { Dialog } from '../ui/Dialog.tsx'
import { Field, Input } from '../ui/fields.tsx'
import { toast } from '../ui/toasts.tsx'
import { EntryPicker } from './EntryPicker.tsx'

function CommitDialog({
  projectId,
  feature,
  onClose,
}: {
  projectId: number
  feature?: string
  onClose: () => void
}): ReactElement {
  const base = useProject(projectId)?.baseBranch
  const [revision, setRevision] = useState('')
  const [keys, setKeys] = useState(feature ? [feature] : [])
  const run = async (): Promise<void> => {
    const { commit, features } = await call('tree.recordCommit', {
      projectId,
      commit: revision.trim() || undefined,
      keys: keys.length > 0 ? keys : undefined,
    })
    if (features.length === 0)
      throw new Error(`${shortId(commit)} changes no feature’s files. Choose the features yourself.`)
    toast({
      text: `Recorded ${shortId(commit)} on ${counted(features.length, 'feature')}: ${features.map(({ name }) => name).join(', ')}.`,
    })
  }
  return (
    <Dialog title="Record a commit" onClose={onClose} submit={{ label: 'Record', run }}>
      <p className="text-muted">For a commit made outside Forge. What Forge lands is recorded by itself.</p>
      <Field label="Commit">
        <Input
          autoFocus
          placeholder={`The tip of ${base}`}
          value={revision}
          onChange={({ target }) => setRevision(target.value)}
        />
      </Field>
      <EntryPicker
        projectId={projectId}
        kind="feature"
        label="Features"
        hint="These get the commit and its files. If you choose none, the commit goes to the features whose files it changes."
        keys={keys}
        onChange={setKeys}
      />
    </Dialog>
  )
}

export function showRecordCommit(projectId: number, feature?: string): void {
  show((onClose) => <CommitDialog projectId={projectId} feature={feature} onClose={onClose} />)
}
