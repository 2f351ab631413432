import type { ReactElement } from 'react'
import { create } from 'zustand'
import type { MenuItem } from '../ui/Menu.tsx'
import { onDemand } from '../ui/onDemand.tsx'
import { navigate } from './route.ts'

const AddProjectDialog = onDemand(
  async () => (await import('../projects/AddProjectDialog.tsx')).AddProjectDialog,
)
const OpenMenu = onDemand(async () => (await import('../ui/Menu.tsx')).OpenMenu)
export const TaskDialog = onDemand(async () => (await import('../editor/TaskDialog.tsx')).TaskDialog)

/** The one dialog or menu that is open over the window. */
const useOverlay = create<{ shown: ReactElement | null }>(() => ({ shown: null }))

export function show(render: (onClose: () => void) => ReactElement): void {
  // A menu closes after its item has run, and the item may have opened a dialog.
  const shown = render(() =>
    useOverlay.setState((state) => (state.shown === shown ? { shown: null } : state)),
  )
  useOverlay.setState({ shown })
}

export function showTaskDialog(projectId: number, taskId?: number): void {
  show((onClose) => <TaskDialog projectId={projectId} taskId={taskId} onClose={onClose} />)
}

export function showAddProject(): void {
  show((onClose) => <AddProjectDialog onClose={onClose} />)
}

/** Goes to the repository that `forge` was run in. Adding one stays the person's act. */
export function followCommand(): void {
  window.forge.subscribe((changes) => {
    const opened = changes.findLast((change) => change.topic === 'open')
    if (!opened) return
    const { folder, projectId } = opened
    if (projectId) navigate({ screen: 'board', projectId })
    else show((onClose) => <AddProjectDialog key={folder} startIn={folder} onClose={onClose} />)
  })
}

export function showMenu(anchor: Element, items: MenuItem[]): void {
  show((onClose) => <OpenMenu anchor={anchor} items={items} onClose={onClose} />)
}

export function Overlay(): ReactElement | null {
  return useOverlay((state) => state.shown)
}
