import { useMutation } from '@tanstack/react-query'
import { type ReactElement, useState } from 'react'
import type { SearchSettings as Settings } from '#shared/contract/search.ts'
import { DEFAULT_ENDPOINT } from '#shared/embedding.ts'
import { act, call, useRead } from '../data/client.ts'
import { Button } from '../ui/Button.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import { Field, Input } from '../ui/fields.tsx'
import { Notice } from '../ui/layout.tsx'
import { Panel } from '../ui/Panel.tsx'

function keyInWords({ key }: Settings): string {
  if (key.kept === 'variable') return `Key from $${key.variable}`
  return key.kept === 'keychain' ? 'Key encrypted by the system keychain' : 'No key'
}

interface DialogProps {
  /** Null unless Settings has named one already. */
  saved: Settings | null
  onSaved: () => void
  onClose: () => void
}

function EndpointDialog({ saved, onSaved, onClose }: DialogProps): ReactElement {
  const [url, setUrl] = useState(saved?.url ?? '')
  const [model, setModel] = useState(saved?.model ?? '')
  const [key, setKey] = useState(saved?.key.kept === 'variable' ? `$${saved.key.variable}` : '')
  const isSealed = saved?.key.kept === 'keychain'
  const save = (): Promise<void> =>
    call('search.setEndpoint', { url, model, key: isSealed && !key ? undefined : key }).then(onSaved)
  return (
    <Dialog title="Embedding endpoint" onClose={onClose} submit={{ label: 'Save', run: save }}>
      <p className="text-muted">
        Any OpenAI-compatible endpoint works. It is sent your queries and the names, descriptions, purposes
        and steps of features and workflows.
      </p>
      <Field label="Address">
        <Input
          autoFocus
          value={url}
          placeholder={DEFAULT_ENDPOINT.url}
          onChange={({ target }) => setUrl(target.value)}
        />
      </Field>
      <Field label="Model">
        <Input
          value={model}
          placeholder={DEFAULT_ENDPOINT.model}
          onChange={({ target }) => setModel(target.value)}
        />
      </Field>
      <Field
        label="Key"
        hint="The key itself, or $NAME for a variable in your shell profile. A local server may need none."
      >
        <Input
          type={key.startsWith('$') ? 'text' : 'password'}
          value={key}
          placeholder={isSealed ? 'Saved. It is kept unless the host changes.' : ''}
          onChange={({ target }) => setKey(target.value)}
        />
      </Field>
    </Dialog>
  )
}

export function SearchSettings(): ReactElement | null {
  const settings = useRead('search.settings', {}).data
  const [isEditing, setEditing] = useState(false)
  const trial = useMutation({ mutationFn: () => call('search.try', {}) })
  if (!settings) return null
  const saved = settings.chosenBy === 'settings' ? settings : null
  return (
    <Panel
      title="Search by meaning"
      action={<Button onClick={() => setEditing(true)}>{saved ? 'Edit endpoint' : 'Use an endpoint'}</Button>}
    >
      {settings.chosenBy === 'nobody' ? (
        <div>
          Built-in model
          <p className="text-sm text-muted">
            Runs on this computer, with no key and no network. It knows English; other languages are found by
            keyword.
          </p>
        </div>
      ) : (
        <div className="flex items-center gap-2">
          <div className="min-w-0 flex-1 wrap-anywhere">
            {settings.model}
            <p className="text-sm text-muted">
              {settings.url} · {keyInWords(settings)}
              {!saved && ' · Chosen by the FT_EMBEDDING variables'}
            </p>
          </div>
          <Button disabled={trial.isPending} onClick={() => trial.mutate()}>
            {trial.isPending ? 'Testing…' : 'Test'}
          </Button>
          {saved && (
            <Button onClick={() => act('search.clearEndpoint', {}, () => trial.reset())}>Remove</Button>
          )}
        </div>
      )}
      {trial.isSuccess && <Notice tone="pass">The endpoint works.</Notice>}
      {trial.error && (
        <Notice tone="fail">{trial.error.message} Until then, search uses keywords only.</Notice>
      )}
      {isEditing && (
        <EndpointDialog saved={saved} onSaved={() => trial.mutate()} onClose={() => setEditing(false)} />
      )}
    </Panel>
  )
}
