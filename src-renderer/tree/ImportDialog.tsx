import type { ReactElement } from 'react'
import { counted } from '#shared/format.ts'
import type { ImportReport } from '#shared/tree.ts'
import { show } from '../app/overlays.tsx'
import { call, useRead } from '../data/client.ts'
import { Dialog } from '../ui/Dialog.tsx'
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

export function showImport(projectId: number): void {
  show((onClose) => <ImportDialog projectId={projectId} onClose={onClose} />)
}
