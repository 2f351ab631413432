import { type ReactElement, useEffect } from 'react'
import type { Project } from '#shared/project.ts'
import { BoardScreen } from '../board/BoardScreen.tsx'
import { useIsTaskGone } from '../data/cards.ts'
import { act, useRead } from '../data/client.ts'
import { useFocusKept } from '../ui/focus.ts'
import { onDemand } from '../ui/onDemand.tsx'
import { Toasts } from '../ui/toasts.tsx'
import { Announcements } from './Announcements.tsx'
import { AppCommands } from './commands.tsx'
import { ErrorBoundary } from './ErrorBoundary.tsx'
import { Overlay, TaskDialog } from './overlays.tsx'
import { replaceRoute, type Route, useRoute } from './route.ts'
import { Sidebar } from './Sidebar.tsx'

const AutopilotScreen = onDemand(
  async () => (await import('../autopilot/AutopilotScreen.tsx')).AutopilotScreen,
)
const DiagnosticsScreen = onDemand(
  async () => (await import('../diagnostics/DiagnosticsScreen.tsx')).DiagnosticsScreen,
)
const Home = onDemand(async () => (await import('./Home.tsx')).Home)
const InboxScreen = onDemand(async () => (await import('../inbox/InboxScreen.tsx')).InboxScreen)
const InsightsScreen = onDemand(async () => (await import('../insights/InsightsScreen.tsx')).InsightsScreen)
const MemoryScreen = onDemand(async () => (await import('../memory/MemoryScreen.tsx')).MemoryScreen)
const TreeScreen = onDemand(async () => (await import('../tree/TreeScreen.tsx')).TreeScreen)
const ProjectScreen = onDemand(async () => (await import('../projects/ProjectScreen.tsx')).ProjectScreen)
const SettingsScreen = onDemand(async () => (await import('../settings/SettingsScreen.tsx')).SettingsScreen)
const TaskScreen = onDemand(async () => (await import('../task/TaskScreen.tsx')).TaskScreen)

/** The window is also idle while it waits for its first reads, which nothing may delay. */
const PRELOAD_DELAY_MS = 400

function screenFor(route: Route, project: Project | undefined): ReactElement | undefined {
  switch (route.screen) {
    case 'home':
      return <Home />
    case 'inbox':
      return <InboxScreen />
    case 'settings':
      return <SettingsScreen />
    case 'diagnostics':
      return <DiagnosticsScreen />
    case 'task':
      return <TaskScreen route={route} />
    case 'board':
      return project && <BoardScreen project={project} />
    case 'features':
      return <TreeScreen projectId={route.projectId} kind="feature" selected={route.key} />
    case 'workflows':
      return <TreeScreen projectId={route.projectId} kind="workflow" selected={route.key} />
    case 'autopilot':
      return project && <AutopilotScreen project={project} shown={route.night} />
    case 'insights':
      return <InsightsScreen projectId={route.projectId} />
    case 'memory':
      return <MemoryScreen projectId={route.projectId} selected={route.name} />
    case 'project':
      return project && <ProjectScreen project={project} />
  }
}

/** A route that leads nowhere shows a board, or the welcome when there is no project. */
function reachable(route: Route, project: Project | undefined, isTaskGone: boolean): Route {
  const isLost =
    route.screen === 'home' || isTaskGone || ('projectId' in route && route.projectId !== project?.id)
  if (!isLost) return route
  return project ? { screen: 'board', projectId: project.id } : { screen: 'home' }
}

export function App(): ReactElement | null {
  const asked = useRoute()
  const overview = useRead('overview', {}, { throwOnError: true }).data
  const isTaskGone = useIsTaskGone(asked.route.screen === 'task' ? asked.route.taskId : null)
  const project = overview?.projects.find(({ id }) => id === asked.projectId) ?? overview?.projects[0]
  const route = reachable(asked.route, project, isTaskGone)

  // Saved, so that the next launch reads this board before it knows anything else.
  const isAtHome = asked.route.screen === 'home'
  const homeId = project?.id
  useEffect(() => {
    if (isAtHome && homeId) replaceRoute({ screen: 'board', projectId: homeId })
  }, [isAtHome, homeId])

  const { screen } = route
  const projectId = 'projectId' in route ? route.projectId : null
  const taskId = 'taskId' in route ? route.taskId : null
  const place = `${screen}:${projectId}:${taskId}`
  useFocusKept(place)
  useEffect(() => act('desktop.showing', { screen, projectId, taskId }), [screen, projectId, taskId])
  useEffect(() => {
    const timer = setTimeout(
      () => [TaskDialog, TaskScreen].forEach(({ preload }) => requestIdleCallback(preload)),
      PRELOAD_DELAY_MS,
    )
    return () => clearTimeout(timer)
  }, [])

  if (!overview) return null
  return (
    <div className="flex h-full">
      <Sidebar overview={overview} project={project} route={route} />
      <main tabIndex={-1} className="flex min-w-0 flex-1 flex-col outline-none">
        <ErrorBoundary key={place}>{screenFor(route, project)}</ErrorBoundary>
      </main>
      <AppCommands />
      <Overlay />
      <Toasts />
      <Announcements />
    </div>
  )
}
