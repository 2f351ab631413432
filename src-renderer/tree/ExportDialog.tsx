import type { ReactElement } from 'react'
import { counted } from '#shared/format.ts'
import type { ExportReport } from '#shared/tree.ts'
import { show } from '../app/overlays.tsx'
import { act, call, useRead } from '../data/client.ts'
import { Dialog } from '../ui/Dialog.tsx'
import { Checkbox } from '../ui/fields.tsx'
import { Notice, Section } from '../ui/layout.tsx'
import { toast } from '../ui/toasts.tsx'

export function tellOfExport({ written, skipped }: ExportReport, folder: string): void {
  const done =
    written.length > 0
      ? `Wrote ${counted(written.length, 'file')} to ${folder}.`
      : `Nothing new to write to ${folder}.`
  const left = skipped.map(({ path, reason }) => `${path}: ${reason}`)
  toast({ text: [done, ...left].join('\n'), tone: left.length > 0 ? 'fail' : undefined })
}

function ExportDialog({ projectId, onClose }: { projectId: number; onClose: () => void }): ReactElement {
  const state = useRead('tree.state', { projectId }).data
  const report = state?.lastExport
  const run = async (): Promise<void> => tellOfExport(await call('tree.export', { projectId }), '.feat-tree/')
  return (
    <Dialog title="Export to .feat-tree" onClose={onClose} submit={{ label: 'Export', run }}>
      <p className="text-muted">
        Writes FEATURES.md, WORKFLOWS.md, CONTEXT.md and the memories into your checkout. A file that you have
        edited is left alone.
      </p>
      <Checkbox
        checked={state?.keepExported ?? false}
        onChange={({ target }) => act('tree.keepExported', { projectId, on: target.checked })}
      >
        Keep exported after every change
      </Checkbox>
      {report && (
        <Section title="Last export">
          <p className="wrap-anywhere">
            {report.written.length > 0 ? `Wrote ${report.written.join(', ')}.` : 'Nothing was written.'}
          </p>
          {report.skipped.map(({ path, reason }) => (
            <Notice key={path} tone="needs">
              <code>{path}</code>: {reason}
            </Notice>
          ))}
        </Section>
      )}
    </Dialog>
  )
}

export function showExport(projectId: number): void {
  show((onClose) => <ExportDialog projectId={projectId} onClose={onClose} />)
}
