import { useMutation } from '@tanstack/react-query'
import type { ReactElement } from 'react'
import { call, useRead } from '../data/client.ts'
import { Button } from '../ui/Button.tsx'
import { Notice } from '../ui/layout.tsx'
import { Panel } from '../ui/Panel.tsx'
import { WithCode } from '../ui/WithCode.tsx'

export function CommandSettings(): ReactElement {
  const { data: path, refetch } = useRead('command.find', {}, { staleTime: 0 })
  const put = useMutation({ mutationFn: () => call('command.putOnPath', {}), onSuccess: () => refetch() })
  return (
    <Panel title="Command line">
      <div className="flex items-center gap-3">
        <p className="flex-1 wrap-anywhere text-muted">
          <WithCode text="`forge` opens the repository that you are in, and adds and starts tasks from scripts." />
          {path && <WithCode text={` It is on your PATH, at \`${path}\`.`} />}
        </p>
        {path === null && (
          <Button disabled={put.isPending} onClick={() => put.mutate()}>
            Put forge on PATH
          </Button>
        )}
      </div>
      {put.data && (
        <Notice tone="needs">
          <WithCode text={put.data} />
        </Notice>
      )}
      {put.error && <Notice tone="fail">{put.error.message}</Notice>}
    </Panel>
  )
}
