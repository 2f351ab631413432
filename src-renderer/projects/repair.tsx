import { type ReactElement, useState } from 'react'
import { call } from '../data/client.ts'
import { Button } from '../ui/Button.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import { Field, Input } from '../ui/fields.tsx'

export interface Identity {
  name: string
  email: string
}

export const NO_IDENTITY: Identity = { name: '', email: '' }

export function isComplete({ name, email }: Identity): boolean {
  return name.trim() !== '' && email.trim() !== ''
}

export function IdentityFields({
  identity,
  onChange,
}: {
  identity: Identity
  onChange: (identity: Identity) => void
}): ReactElement {
  return (
    <div className="grid grid-cols-2 gap-3">
      <Field label="Your name">
        <Input
          value={identity.name}
          onChange={({ target }) => onChange({ ...identity, name: target.value })}
        />
      </Field>
      <Field label="Your email">
        <Input
          value={identity.email}
          onChange={({ target }) => onChange({ ...identity, email: target.value })}
        />
      </Field>
    </div>
  )
}

export function IdentityRemedy({ path, onRepaired }: { path: string; onRepaired: () => void }): ReactElement {
  const [isOpen, setOpen] = useState(false)
  const [identity, setIdentity] = useState(NO_IDENTITY)
  const run = (): Promise<void> => call('project.repair', { path, identity }).then(onRepaired)
  return (
    <>
      <Button onClick={() => setOpen(true)}>Set identity…</Button>
      {isOpen && (
        <Dialog
          title="Set your git identity"
          onClose={() => setOpen(false)}
          submit={{ label: 'Set identity', run, disabled: !isComplete(identity) }}
        >
          <p className="text-muted">Git records it as the author of the commits in this repository.</p>
          <IdentityFields identity={identity} onChange={setIdentity} />
        </Dialog>
      )}
    </>
  )
}
