import {
  ArrowLeft,
  ArrowRight,
  BookOpen,
  ChartColumn,
  FolderPlus,
  Inbox,
  Keyboard,
  ListTree,
  Moon,
  Plus,
  RouteIcon,
  Search,
  Settings,
  SlidersHorizontal,
  SquareKanban,
} from 'lucide-react'
import { type ReactElement, useEffect } from 'react'
import type { AppCommand } from '#shared/change.ts'
import type { MenuItem } from '../ui/Menu.tsx'
import { onDemand } from '../ui/onDemand.tsx'
import { Shortcut } from '../ui/shortcuts.tsx'
import { show, showAddProject, showTaskDialog } from './overlays.tsx'
import { navigate, travel, useRoute } from './route.ts'

const Palette = onDemand(async () => (await import('../palette/Palette.tsx')).Palette)
const ShortcutSheet = onDemand(async () => (await import('../palette/ShortcutSheet.tsx')).ShortcutSheet)

export const PROJECT_LINKS = [
  { screen: 'board', label: 'Board', icon: SquareKanban },
  { screen: 'features', label: 'Features', icon: ListTree },
  { screen: 'workflows', label: 'Workflows', icon: RouteIcon },
  { screen: 'autopilot', label: 'Autopilot', icon: Moon },
  { screen: 'insights', label: 'Insights', icon: ChartColumn },
  { screen: 'memory', label: 'Memory', icon: BookOpen },
  { screen: 'project', label: 'Project settings', icon: SlidersHorizontal },
] as const

function newTask(): void {
  const { projectId } = useRoute.getState()
  if (projectId === null) showAddProject()
  else showTaskDialog(projectId)
}

/** What works on every screen: from the keyboard, the palette and the native menus. */
export const APP_COMMANDS: Record<AppCommand, MenuItem & { keys: string }> = {
  palette: {
    label: 'Search and commands',
    icon: Search,
    keys: 'Mod+k',
    run: () =>
      show((onClose) => (
        <Palette commands={Object.values(APP_COMMANDS).slice(1)} links={PROJECT_LINKS} onClose={onClose} />
      )),
  },
  newTask: { label: 'New task', icon: Plus, keys: 'Mod+n', run: newTask },
  addProject: { label: 'Add project', icon: FolderPlus, keys: 'Mod+o', run: showAddProject },
  inbox: { label: 'Go to Inbox', icon: Inbox, keys: 'Mod+i', run: () => navigate({ screen: 'inbox' }) },
  settings: {
    label: 'Go to Settings',
    icon: Settings,
    keys: 'Mod+,',
    run: () => navigate({ screen: 'settings' }),
  },
  back: { label: 'Go back', icon: ArrowLeft, keys: 'Mod+[', run: () => travel(-1) },
  forward: { label: 'Go forward', icon: ArrowRight, keys: 'Mod+]', run: () => travel(1) },
  shortcuts: {
    label: 'Keyboard shortcuts',
    icon: Keyboard,
    keys: '?',
    run: () =>
      show((onClose) => <ShortcutSheet everywhere={Object.values(APP_COMMANDS)} onClose={onClose} />),
  },
}

const MOUSE_BUTTONS: Record<number, -1 | 1 | undefined> = { 3: -1, 4: 1 }

export function AppCommands(): ReactElement[] {
  useEffect(() => {
    const onMouseUp = ({ button }: MouseEvent): void => MOUSE_BUTTONS[button] && travel(MOUSE_BUTTONS[button])
    addEventListener('mouseup', onMouseUp)
    const unsubscribe = window.forge.subscribe((changes) => {
      for (const change of changes) if (change.topic === 'command') APP_COMMANDS[change.command].run()
    })
    return () => {
      removeEventListener('mouseup', onMouseUp)
      unsubscribe()
    }
  }, [])
  return Object.values(APP_COMMANDS).map(({ keys, run }) => <Shortcut key={keys} keys={keys} run={run} />)
}
