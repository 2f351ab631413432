import { Download, GitCommitHorizontal, ListChecks, ScanSearch, Upload } from 'lucide-react'
import { showPlanTasks } from '../iteration/dialogs.tsx'
import { showSkill } from '../skills/SkillDialog.tsx'
import type { MenuItem } from '../ui/Menu.tsx'
import { showRecordCommit } from './CommitDialog.tsx'
import { showExport } from './ExportDialog.tsx'
import { showImport } from './ImportDialog.tsx'

/** What can be done to a project's tree as a whole. */
export function treeActions(projectId: number, importable: boolean): MenuItem[] {
  return [
    { label: 'Bootstrap from the code', icon: ScanSearch, run: () => showSkill(projectId, 'bootstrap') },
    { label: 'Split a plan into tasks', icon: ListChecks, run: () => showPlanTasks(projectId) },
    { label: 'Record a commit', icon: GitCommitHorizontal, run: () => showRecordCommit(projectId) },
    ...(importable ? [{ label: 'Import .feat-tree', icon: Download, run: () => showImport(projectId) }] : []),
    { label: 'Export', icon: Upload, run: () => showExport(projectId) },
  ]
}
