import { useMutation } from '@tanstack/react-query'
import { Upload } from 'lucide-react'
import type { ReactElement } from 'react'
import { counted } from '#shared/format.ts'
import type { ImportReport } from '#shared/tree.ts'
import { show } from '../app/overlays.tsx'
import { act, call, useRead } from '../data/client.ts'
import { Button } from '../ui/Button.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import { Checkbox } from '../ui/fields.tsx'
import { Notice, Section } from '../ui/layout.tsx'

const SUBJECTS = [
  ['feature', 'Features'],
  ['workflow', 'Workflows'],
  ['memory', 'Memories'],
] as const

function Report({
  report: { counts, conflicts, oddities, oddityCount },
}: {
  report: ImportReport
}): ReactElement {
  return (
    <>
      <table className="text-right tabular-nums [&_:is(td,th)]:py-1 [&_th]:font-normal [&_tr]:border-b">
        <thead className="text-sm text-muted">
          <tr>
            <td />
            <th>New</th>
            <th>Changed</th>
            <th>Unchanged</th>
          </tr>
        </thead>
        <tbody>
          {SUBJECTS.map(([kind, label]) => (
            <tr key={kind}>
              <th className="text-left">{label}</th>
              <td>{counts[kind].added}</td>
              <td>{counts[kind].updated}</td>
              <td>{counts[kind].unchanged}</td>
            </tr>
          ))}
        </tbody>
      </table>
      {conflicts > 0 && (
        <Notice tone="needs">
          {counted(conflicts, 'conflict')} with what is here. Both values are kept for you to choose from.
        </Notice>
      )}
      {oddityCount > 0 && (
        <Section title="What was odd">
          <ul tabIndex={0} className="max-h-60 list-disc overflow-y-auto pl-5 text-sm wrap-anywhere">
            {oddities.map((text, index) => (
              <li key={index}>{text}</li>
            ))}
            {oddityCount > oddities.length && <li>And {oddityCount - oddities.length} more.</li>}
          </ul>
        </Section>
      )}
    </>
  )
}

function ImportDialog({ projectId, onClose }: { projectId: number; onClose: () => void }): ReactElement {
  const { data: preview, error } = useRead('tree.import', { projectId, preview: true }, { gcTime: 0 })
  const run = async (): Promise<void> => {
    const report = await call('tree.import', { projectId })
    show((close) => (
      <Dialog key="report" title="Imported" onClose={close}>
        <Report report={report} />
      </Dialog>
    ))
  }
  return (
    <Dialog title="Import .feat-tree" onClose={onClose} submit={{ label: 'Import', run, disabled: !preview }}>
      <p className="text-muted">
        Forge reads the folder and changes nothing in it. This is what it would bring in.
      </p>
      {error && <Notice tone="fail">{error.message}</Notice>}
      {preview ? <Report report={preview} /> : !error && <p>Reading…</p>}
    </Dialog>
  )
}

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

export function showImport(projectId: number): void {
  show((onClose) => <ImportDialog projectId={projectId} onClose={onClose} />)
}

export function showExport(projectId: number): void {
  show((onClose) => <ExportDialog projectId={projectId} onClose={onClose} />)
}

/** Offers a first import, and says when files that are kept exported are not current. */
export function FilesBanner({ projectId }: { projectId: number }): ReactElement | null {
  const state = useRead('tree.state', { projectId }).data
  const skipped = state?.keepExported ? state.lastExport?.skipped.length : 0
  const isNew = state?.importable && state.importedAt === null
  if (!isNew && !skipped) return null
  return (
    <div className="flex shrink-0 items-center gap-2 border-b bg-sunken px-4 py-1.5">
      <p className="flex-1 truncate">
        {isNew
          ? 'This repository has a .feat-tree folder that has not been imported.'
          : `The last export left out ${counted(skipped ?? 0, 'file')}.`}
      </p>
      <Button size="small" onClick={() => (isNew ? showImport : showExport)(projectId)}>
        {isNew ? 'Preview the import' : 'See why'}
      </Button>
    </div>
  )
}
