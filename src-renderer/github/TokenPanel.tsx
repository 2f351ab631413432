import { useMutation } from '@tanstack/react-query'
import { type ReactElement, useState } from 'react'
import { call, useRead } from '../data/client.ts'
import { Button } from '../ui/Button.tsx'
import { Field, Input } from '../ui/fields.tsx'
import { Notice } from '../ui/layout.tsx'
import { Panel } from '../ui/Panel.tsx'
import { WithCode } from '../ui/WithCode.tsx'

export function TokenPanel(): ReactElement | null {
  const { data: saved, refetch } = useRead('github.token', {})
  const [typedHost, setHost] = useState<string>()
  const [token, setToken] = useState('')
  const host = typedHost ?? saved?.host ?? ''
  const save = useMutation({
    mutationFn: (typed: string) => call('github.setToken', { host, token: typed }).then(() => refetch()),
    onSuccess: () => setToken(''),
  })
  if (!saved) return null
  const source = saved.kept === 'variable' ? `$${saved.variable}` : 'the keychain'
  return (
    <Panel title="GitHub">
      <p role="status" className="text-muted">
        <WithCode
          text={
            saved.kept === 'nowhere'
              ? 'For pull requests and issues, Forge takes a token from `GH_TOKEN` or from `gh`. One that you enter here comes first, and goes only to its host.'
              : `The token for ${saved.host} comes from ${source}.`
          }
        />
      </p>
      <form
        className="grid grid-cols-[1fr_2fr_auto] items-end gap-3"
        onSubmit={(event) => {
          event.preventDefault()
          save.mutate(token)
        }}
      >
        <Field label="Host">
          <Input value={host} onChange={({ target }) => setHost(target.value)} />
        </Field>
        <Field label="Token">
          <Input
            type={token.startsWith('$') ? 'text' : 'password'}
            placeholder="A token, or $VARIABLE"
            value={token}
            onChange={({ target }) => setToken(target.value)}
          />
        </Field>
        <div className="flex gap-1.5">
          <Button type="submit" disabled={!token.trim() || save.isPending}>
            Save token
          </Button>
          {saved.kept !== 'nowhere' && <Button onClick={() => save.mutate('')}>Remove token</Button>}
        </div>
      </form>
      {save.error && <Notice tone="fail">{save.error.message}</Notice>}
    </Panel>
  )
}
