import type { Entry } from '#shared/tree.ts'
import { show } from '../app/overlays.tsx'
import { onDemand } from '../ui/onDemand.tsx'

const NewFeatureDialog = onDemand(async () => (await import('./NewFeatureDialog.tsx')).NewFeatureDialog)
const PlanTasksDialog = onDemand(async () => (await import('./PlanTasksDialog.tsx')).PlanTasksDialog)
const CancelDialog = onDemand(async () => (await import('./CancelDialog.tsx')).CancelDialog)

export function showNewFeature(projectId: number, feature?: Entry): void {
  show((onClose) => <NewFeatureDialog projectId={projectId} feature={feature} onClose={onClose} />)
}

export function showPlanTasks(projectId: number, featureId?: number): void {
  show((onClose) => <PlanTasksDialog projectId={projectId} featureId={featureId} onClose={onClose} />)
}

export function showCancelIteration(taskId: number): void {
  show((onClose) => <CancelDialog taskId={taskId} onClose={onClose} />)
}
