import { clsx } from 'clsx'
import { FolderGit2, Inbox, type LucideIcon, Plus, Search, Settings } from 'lucide-react'
import type { ReactElement, ReactNode } from 'react'
import { dollars } from '#shared/format.ts'
import type { Overview, Project } from '#shared/project.ts'
import { isSkill } from '#shared/task.ts'
import { useTaskKind } from '../data/cards.ts'
import { Button } from '../ui/Button.tsx'
import { Badge } from '../ui/layout.tsx'
import { keysText } from '../ui/shortcuts.tsx'
import { APP_COMMANDS, PROJECT_LINKS } from './commands.tsx'
import { showAddProject } from './overlays.tsx'
import { navigate, type Route } from './route.ts'

interface LinkProps {
  icon: LucideIcon
  label: string
  current?: boolean
  quiet?: boolean
  onClick: () => void
  children?: ReactNode
}

function Link({ icon: Icon, label, current, quiet, onClick, children }: LinkProps): ReactElement {
  return (
    <button
      type="button"
      aria-current={current ? 'page' : undefined}
      onClick={onClick}
      className={clsx(
        'flex h-7 w-full shrink-0 items-center gap-2 rounded-md px-2 text-left hover:bg-sunken',
        current && 'bg-sunken font-medium',
        quiet && 'text-muted hover:text-text',
      )}
    >
      <Icon />
      <span className="flex-1 truncate">{label}</span>
      {children}
    </button>
  )
}

function Heading({ text }: { text: string }): ReactElement {
  return (
    <h2 title={text} className="mt-4 mb-0.5 shrink-0 truncate px-2 text-xs font-medium text-muted">
      {text}
    </h2>
  )
}

interface SidebarProps {
  overview: Overview
  project: Project | undefined
  route: Route
}

export function Sidebar({ overview, project, route }: SidebarProps): ReactElement {
  const { waiting, runningAgents, spentTodayUsd, settings } = overview
  const { palette } = APP_COMMANDS
  const others = overview.projects.filter(({ id }) => id !== project?.id)
  const kind = useTaskKind(route.screen === 'task' ? route.taskId : null)
  const listedIn = kind && isSkill({ kind }) ? 'features' : 'board'
  const current = route.screen === 'task' ? listedIn : route.screen
  return (
    <nav
      aria-label="Forge"
      className="flex w-40 shrink-0 flex-col gap-0.5 border-r px-2 pb-3 select-none xl:w-46"
    >
      <div className="flex h-12.5 shrink-0 items-center justify-between pl-2">
        <span className="text-lg font-semibold">Forge</span>
        <Button
          look="quiet"
          size="small"
          icon={Search}
          aria-label={`${palette.label}, ${keysText(palette.keys)}`}
          title={palette.label}
          keys={palette.keys}
          onClick={palette.run}
        />
      </div>
      <Link
        icon={Inbox}
        label="Inbox"
        current={current === 'inbox'}
        onClick={() => navigate({ screen: 'inbox' })}
      >
        {waiting > 0 && <Badge tone="needs">{waiting}</Badge>}
      </Link>
      <div className="flex flex-1 flex-col gap-0.5 overflow-y-auto">
        {project && <Heading text={project.name} />}
        {project &&
          PROJECT_LINKS.map(({ screen, ...link }) => (
            <Link
              key={screen}
              {...link}
              current={current === screen}
              onClick={() => navigate({ screen, projectId: project.id })}
            />
          ))}
        {others.length > 0 ? <Heading text="Other projects" /> : <div className="h-3 shrink-0" />}
        {others.map(({ id, name, working }) => (
          <Link
            key={id}
            icon={FolderGit2}
            label={name}
            onClick={() => navigate({ screen: 'board', projectId: id })}
          >
            {working > 0 && (
              <span title={`${working} working`} className="text-sm text-working">
                {working}
              </span>
            )}
          </Link>
        ))}
        <Link quiet icon={Plus} label="Add project" onClick={showAddProject} />
      </div>
      <p
        title="Agents that are running, and the limit in Settings"
        className="flex flex-wrap justify-between gap-x-2 py-1 pl-2 text-sm text-muted"
      >
        <span>
          {runningAgents} of {settings.maxAgents} agents
        </span>
        {spentTodayUsd > 0 && <span>{dollars(spentTodayUsd)} today</span>}
      </p>
      <Link
        icon={Settings}
        label="Settings"
        current={current === 'settings' || current === 'diagnostics'}
        onClick={() => navigate({ screen: 'settings' })}
      />
    </nav>
  )
}
