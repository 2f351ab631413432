import type { ReactElement } from 'react'
import { counted } from '#shared/format.ts'
import { useRead } from '../data/client.ts'
import { Button } from '../ui/Button.tsx'
import { showExport } from './ExportDialog.tsx'
import { showImport } from './ImportDialog.tsx'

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
