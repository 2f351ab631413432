import { Download, Upload } from 'lucide-react'
import { exportedText } from '#shared/export.ts'
import { messageOf } from '#shared/problem.ts'
import type { Project } from '#shared/project.ts'
import { show } from '../app/overlays.tsx'
import { call } from '../data/client.ts'
import type { MenuItem } from '../ui/Menu.tsx'
import { onDemand } from '../ui/onDemand.tsx'
import { toast } from '../ui/toasts.tsx'

const ImportDialog = onDemand(async () => (await import('./ImportDialog.tsx')).ImportDialog)

async function exportAs({ id: projectId, name }: Project, format: 'csv' | 'json'): Promise<void> {
  try {
    const pieces = await Array.fromAsync(
      exportedText((afterNumber) => call('export.tasks', { projectId, format, afterNumber })),
    )
    const path = await call('desktop.saveText', { name: `${name} tasks.${format}`, pieces })
    if (path) toast({ text: `Saved ${path}` })
  } catch (error) {
    toast({ text: messageOf(error), tone: 'fail' })
  }
}

export function showImport(projectId: number): void {
  show((onClose) => <ImportDialog projectId={projectId} onClose={onClose} />)
}

export function transferActions(project: Project): MenuItem[] {
  return [
    { label: 'Import tasks…', icon: Download, run: () => showImport(project.id) },
    { label: 'Export tasks as CSV', icon: Upload, run: () => void exportAs(project, 'csv') },
    { label: 'Export tasks as JSON', icon: Upload, run: () => void exportAs(project, 'json') },
  ]
}
