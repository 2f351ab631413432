import { create } from 'zustand'
import { persist } from 'zustand/middleware'
import type { Card } from '#shared/task.ts'
import type { SubjectKind } from '#shared/tree.ts'

export type TaskTab = 'activity' | 'plan' | 'changes' | 'terminal'

export type Route =
  | { screen: 'board' | 'project' | 'insights'; projectId: number }
  /** `terminal` is the key of the terminal to show in that tab. */
  | { screen: 'task'; projectId: number; taskId: number; tab: TaskTab; terminal?: string }
  /** `key` is that of the entry on show. */
  | { screen: 'features' | 'workflows'; projectId: number; key?: string }
  /** `night` is the id of the night's task. */
  | { screen: 'autopilot'; projectId: number; night?: number | 'new' }
  | { screen: 'memory'; projectId: number; name?: string }
  | { screen: 'inbox' | 'settings' | 'diagnostics' | 'home' }

/** `projectId` is the project that the sidebar has open, which the inbox and settings leave as it was. */
export const useRoute = create<{ route: Route; projectId: number | null }>()(
  persist(() => ({ route: { screen: 'home' } as Route, projectId: null as number | null }), {
    name: 'route',
  }),
)

let cameFrom: Route | undefined

const MAX_HISTORY = 100
const history: Record<-1 | 1, Route[]> = { [-1]: [], 1: [] }

/** Shows the route, and leaves the history as it is. */
export function replaceRoute(route: Route): void {
  if (route.screen !== 'task') cameFrom = route
  useRoute.setState('projectId' in route ? { route, projectId: route.projectId } : { route })
}

/** Another tab of a task, or another entry of a tree, is the same place. */
function placeOf(route: Route): string {
  return [route.screen, 'projectId' in route && route.projectId, 'taskId' in route && route.taskId].join()
}

export function navigate(route: Route): void {
  const left = useRoute.getState().route
  if (placeOf(left) !== placeOf(route)) {
    history[-1] = [...history[-1], left].slice(-MAX_HISTORY)
    history[1] = []
  }
  replaceRoute(route)
}

/** Goes back or forward. */
export function travel(direction: -1 | 1): void {
  const next = history[direction].pop()
  if (!next) return
  history[direction === 1 ? -1 : 1].push(useRoute.getState().route)
  replaceRoute(next)
}

/** A task in review opens on its diff. */
export function openTask(task: Pick<Card, 'id' | 'projectId' | 'status'>, tab?: TaskTab): void {
  const usual = task.status === 'review' ? 'changes' : 'activity'
  navigate({ screen: 'task', projectId: task.projectId, taskId: task.id, tab: tab ?? usual })
}

export function openNight({ id, projectId }: Pick<Card, 'id' | 'projectId'>): void {
  navigate({ screen: 'autopilot', projectId, night: id })
}

export function openEntry(projectId: number, kind: SubjectKind, key: string): void {
  navigate(
    kind === 'memory' ? { screen: kind, projectId, name: key } : { screen: `${kind}s`, projectId, key },
  )
}

/** Goes back to the inbox or the feature if the task was opened from there, and else to where it is listed. */
export function leaveTask(projectId: number, screen: 'board' | 'features' = 'board'): void {
  const isOrigin =
    cameFrom?.screen === 'inbox' ||
    ((cameFrom?.screen === 'features' || cameFrom?.screen === 'autopilot') &&
      cameFrom.projectId === projectId)
  navigate(isOrigin && cameFrom ? cameFrom : { screen, projectId })
}

/** Goes where the tray or a notification points. */
export function followReveals(): void {
  window.forge.subscribe((changes) => {
    const reveal = changes.findLast((change) => change.topic === 'reveal')
    if (reveal?.task) openTask(reveal.task, reveal.task.decision?.kind === 'plan' ? 'plan' : undefined)
    else if (reveal) navigate({ screen: 'inbox' })
  })
}
