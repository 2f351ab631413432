import { useMutation } from '@tanstack/react-query'
import { DatabaseBackup, FileText } from 'lucide-react'
import { Fragment, type ReactElement, useState } from 'react'
import type { Backup, Diagnostics } from '#shared/contract/diagnostics.ts'
import { fileSize } from '#shared/format.ts'
import { navigate } from '../app/route.ts'
import { act, call, useRead } from '../data/client.ts'
import { Button } from '../ui/Button.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import { Notice, TopBar } from '../ui/layout.tsx'
import { Panel, Panels } from '../ui/Panel.tsx'
import { toast } from '../ui/toasts.tsx'
import { Operations } from './Operations.tsx'

const REASONS: Record<Backup['reason'], string> = {
  daily: 'Daily',
  upgrade: 'Before an upgrade',
  manual: 'On request',
}

function Backups({ backups, backupFailure }: Diagnostics): ReactElement {
  const backUp = useMutation({ mutationFn: () => call('diagnostics.backUp', {}) })
  return (
    <Panel
      title="Backups"
      action={
        <Button icon={DatabaseBackup} disabled={backUp.isPending} onClick={() => backUp.mutate()}>
          {backUp.isPending ? 'Checking…' : 'Check and back up now'}
        </Button>
      }
    >
      {backupFailure && <Notice tone="fail">{backupFailure}</Notice>}
      {backups.map(({ path, reason, at, bytes }) => (
        <div key={path} title={path} className="flex gap-3 tabular-nums">
          {new Date(at).toLocaleString([], { dateStyle: 'medium', timeStyle: 'short' })}
          <span className="flex-1 text-muted">{REASONS[reason]}</span>
          <span className="text-muted">{fileSize(bytes)}</span>
        </div>
      ))}
      <p className="text-sm text-muted">
        {backups.length === 0 && 'There is none yet. '}Forge checks and copies its database daily and before
        an upgrade. If it finds damage, it offers the newest good copy.
      </p>
    </Panel>
  )
}

function Report({ text, onClose }: { text: string; onClose: () => void }): ReactElement {
  async function save(): Promise<void> {
    const path = await call('desktop.saveText', { name: 'forge-report.txt', pieces: [text] })
    if (path) toast({ text: `Saved ${path}` })
  }
  return (
    <Dialog wide title="Report" onClose={onClose} submit={{ label: 'Save…', run: save }}>
      <p>This is all of it: no secrets, prompts, code or paths. Forge sends it nowhere.</p>
      <pre tabIndex={0} className="max-h-96 overflow-auto rounded-md bg-sunken p-2.5 font-mono text-sm">
        {text}
      </pre>
    </Dialog>
  )
}

export function DiagnosticsScreen(): ReactElement {
  const { data, error } = useRead('diagnostics.get', {}, { staleTime: 0 })
  const [report, setReport] = useState<string>()
  return (
    <>
      <TopBar>
        <button
          type="button"
          className="text-muted hover:text-text"
          onClick={() => navigate({ screen: 'settings' })}
        >
          Settings
        </button>
        <span className="text-muted">/</span>
        <h1 className="flex-1 font-semibold">Diagnostics</h1>
        <Button icon={FileText} onClick={() => act('diagnostics.report', {}, setReport)}>
          Save a report
        </Button>
      </TopBar>
      <Panels>
        {error && <Notice tone="fail">{error.message}</Notice>}
        {data && data.unknownFolders.length > 0 && (
          <Panel title="Worktrees without a record">
            <p>
              These may hold work that is newer than a restored backup, so Forge leaves them alone. To go on
              with one, commit in it and start a task from its branch. To delete one, run{' '}
              <code>git worktree remove -ff</code> on it.
            </p>
            <pre className="font-mono text-sm wrap-anywhere whitespace-pre-wrap">
              {data.unknownFolders.join('\n')}
            </pre>
          </Panel>
        )}
        <Operations />
        {data && <Backups {...data} />}
        {data && (
          <Panel title="This installation">
            <dl className="grid grid-cols-[8rem_1fr] gap-1.5">
              {Object.entries({ 'Data folder': data.dataFolder, ...data.versions }).map(([name, value]) => (
                <Fragment key={name}>
                  <dt className="text-muted">{name}</dt>
                  <dd className="wrap-anywhere">{value}</dd>
                </Fragment>
              ))}
            </dl>
          </Panel>
        )}
      </Panels>
      {report && <Report text={report} onClose={() => setReport(undefined)} />}
    </>
  )
}
