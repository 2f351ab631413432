import { useMutation } from '@tanstack/react-query'
import { Upload } from 'lucide-react'
import type { ReactElement } from 'react'
import { show } from '../app/overlays.tsx'
import { act, call, useRead } from '../data/client.ts'
import { Button } from '../ui/Button.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import { Checkbox } from '../ui/fields.tsx'
import { Notice, Section } from '../ui/layout.tsx'

function ExportDialog({ projectId, onClose }: { projectId: number; onClose: () => void }): ReactElement {
  const state = useRead('tree.state', { projectId }).data
  const exporting = useMutation({ mutationFn: () => call('tree.export', { projectId }) })
  const report = state?.lastExport ?? exporting.data
  return (
    <Dialog
      title="Export to .feat-tree"
      onClose={onClose}
      footer={
        <Button
          look="primary"
          icon={Upload}
          disabled={exporting.isPending}
          onClick={() => exporting.mutate()}
        >
          {exporting.isPending ? 'Exporting…' : 'Export now'}
        </Button>
      }
    >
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
      {exporting.error && <Notice tone="fail">{exporting.error.message}</Notice>}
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
