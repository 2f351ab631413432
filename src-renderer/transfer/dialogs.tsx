import { Download, Upload } from 'lucide-react'
import type { Project } from '#shared/project.ts'
import { show } from '../app/overlays.tsx'
import { act } from '../data/client.ts'
import type { MenuItem } from '../ui/Menu.tsx'
import { onDemand } from '../ui/onDemand.tsx'
import { toast } from '../ui/toasts.tsx'

const ImportDialog = onDemand(async () => (await import('./ImportDialog.tsx')).ImportDialog)

function exportAs({ id: projectId, name }: Project, format: 'csv' | 'json'): void {
  act('export.tasks', { projectId, format }, (text) =>
    act(
      'desktop.saveText',
      { name: `${name} tasks.${format}`, text },
      (path) => path && toast({ text: `Saved ${path}` }),
    ),
  )
}

export function showImport(projectId: number): void {
  show((onClose) => <ImportDialog projectId={projectId} onClose={onClose} />)
}

export function transferActions(project: Project): MenuItem[] {
  return [
    { label: 'Import tasks…', icon: Download, run: () => showImport(project.id) },
    { label: 'Export tasks as CSV', icon: Upload, run: () => exportAs(project, 'csv') },
    { label: 'Export tasks as JSON', icon: Upload, run: () => exportAs(project, 'json') },
  ]
}
