import {
  FolderGit2,
  ListTree,
  type LucideIcon,
  MousePointerClick,
  RouteIcon,
  SquareKanban,
} from 'lucide-react'
import type { Project } from '#shared/project.ts'
import { STATUS_LABELS } from '#shared/task.ts'
import { navigate, openEntry, openTask, type Route, useRoute } from '../app/route.ts'
import { taskActions } from '../app/taskActions.ts'
import { useCursor } from '../board/keyboard.ts'
import { cachedCard } from '../data/cards.ts'
import { useRead } from '../data/client.ts'
import { transferActions } from '../transfer/dialogs.tsx'
import { treeActions } from '../tree/treeActions.tsx'
import { useFound } from '../tree/useFound.ts'
import { type MenuItem, mountedMenus } from '../ui/Menu.tsx'

export interface Entry extends MenuItem {
  group: string
  keys?: string
  aside?: string
}

export type ProjectLink = {
  screen: Extract<Route, { projectId: number; taskId?: never }>['screen']
  label: string
  icon: LucideIcon
}

const FOUND = 5

/** These repeat their buttons for each item, where a name alone would not say which is meant. */
const LISTS = '[data-task], [role=log], [role=tree], [role=listbox], [data-index]'

/** Whatever the screen offers now. Reading that off the page means that no action can be left out. */
export function entriesOnScreen(): Entry[] {
  const group = 'On this screen'
  const buttons = [...document.querySelectorAll<HTMLElement>('main button:enabled:not([aria-haspopup=menu])')]
    .filter((button) => button.checkVisibility() && !button.closest(LISTS))
    .map((button): Entry => {
      const words = [...button.childNodes]
        .filter(({ nodeName }) => nodeName !== 'KBD')
        .map((node) => (node instanceof Element ? ` ${node.textContent} ` : node.textContent))
      const label = button.ariaLabel ?? words.join('').replaceAll(/\s+/g, ' ').trim()
      const aside = button.closest('[role=group], section')?.ariaLabel ?? undefined
      const keys = button.querySelector('kbd')?.textContent
      return { group, label, aside, keys, icon: MousePointerClick, run: () => button.click() }
    })
  const card =
    useRoute.getState().route.screen === 'board' ? cachedCard(useCursor.getState().id ?? 0) : undefined
  return [
    ...[...mountedMenus].flat().map((item) => ({ ...item, group })),
    ...buttons.filter(({ label }) => label),
    // Last, so that a hasty Enter does not revert whichever card has the cursor.
    ...(card ? taskActions(card).map((item) => ({ ...item, group, aside: `#${card.number}` })) : []),
  ]
}

export function entriesOfProjects(
  projects: Project[],
  open: Project | undefined,
  links: readonly ProjectLink[],
): Entry[] {
  const others = projects.filter((project) => project !== open)
  const here: MenuItem[] = open
    ? [
        ...links.map(({ screen, label, icon }) => ({
          label: `Go to ${label}`,
          icon,
          run: () => navigate({ screen, projectId: open.id }),
        })),
        ...transferActions(open),
        ...treeActions(open.id, false),
      ]
    : []
  return [
    ...here.map((item) => ({ ...item, group: open?.name ?? '' })),
    ...others.map(({ id, name }) => ({
      group: 'Projects',
      label: name,
      icon: FolderGit2,
      run: () => navigate({ screen: 'board', projectId: id }),
    })),
  ]
}

/** The project's tasks, features and workflows that fit what is typed. */
export function useFoundEntries(projectId: number | undefined, typed: string): Entry[] {
  const query = projectId ? typed : ''
  const scope = { projectId: projectId ?? 0 }
  const cards = useRead('board', { ...scope, filter: query }, { enabled: query !== '' }).data?.cards ?? []
  const features = useFound({ ...scope, kind: 'feature' }, query)
  const workflows = useFound({ ...scope, kind: 'workflow' }, query)
  return [
    ...cards.slice(0, FOUND).map((card) => ({
      group: 'Tasks',
      label: `#${card.number} ${card.title}`,
      aside: STATUS_LABELS[card.status],
      icon: SquareKanban,
      run: () => openTask(card),
    })),
    ...[features, workflows].flatMap((found) =>
      (found?.entries.slice(0, FOUND) ?? []).map(({ kind, key, name }) => ({
        ...(kind === 'feature'
          ? { group: 'Features', icon: ListTree }
          : { group: 'Workflows', icon: RouteIcon }),
        label: name,
        aside: key,
        run: () => openEntry(scope.projectId, kind, key),
      })),
    ),
  ]
}
