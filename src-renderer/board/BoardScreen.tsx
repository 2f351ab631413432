import { Ban, Download, Ellipsis, GitBranch, ListFilter, Plus, SearchX, SquareKanban } from 'lucide-react'
import type { ReactElement } from 'react'
import { create } from 'zustand'
import { persist } from 'zustand/middleware'
import type { Result } from '#shared/contract/index.ts'
import type { Project } from '#shared/project.ts'
import { type Board, COLUMNS } from '#shared/task.ts'
import { showMenu, showTaskDialog } from '../app/overlays.tsx'
import { useBoard } from '../data/cards.ts'
import { useRead } from '../data/client.ts'
import { HealthBanner, TrialBanner } from '../projects/banners.tsx'
import { showImport, transferActions } from '../transfer/dialogs.tsx'
import { Button, IconButton } from '../ui/Button.tsx'
import { Select } from '../ui/fields.tsx'
import { Badge, Empty, Notice, TopBar } from '../ui/layout.tsx'
import { onDemand } from '../ui/onDemand.tsx'
import { SearchBox } from '../ui/SearchBox.tsx'
import { Segments } from '../ui/Segments.tsx'
import { useShortcut } from '../ui/shortcuts.tsx'
import { Columns } from './Columns.tsx'
import { focusFirstCard } from './keyboard.ts'
import { SelectionBar } from './selection.tsx'

const TaskGraph = onDemand(async () => (await import('./TaskGraph.tsx')).TaskGraph)
const TaskList = onDemand(async () => (await import('./TaskList.tsx')).TaskList)

const VIEWS = [
  { value: 'board', label: 'Board' },
  { value: 'list', label: 'List' },
  { value: 'features', label: 'By feature' },
  { value: 'graph', label: 'Graph' },
  { value: 'cancelled', label: 'Cancelled' },
] as const

interface Look {
  view: (typeof VIEWS)[number]['value']
  filter: string
  featureId?: number
}

const USUAL: Look = { view: 'board', filter: '' }

/** By project, so that it is as it was left after a visit to a task. */
const useLooks = create<Record<number, Look>>()(persist(() => ({}), { name: 'boards' }))

export function BoardScreen({ project }: { project: Project }): ReactElement {
  const look = useLooks((looks) => looks[project.id] ?? USUAL)
  const change = (part: Partial<Look>): void => void useLooks.setState({ [project.id]: { ...look, ...part } })
  const features = useRead('board.features', { projectId: project.id }).data ?? []
  const featureId = features.find(({ id }) => id === look.featureId)?.id
  const { data: board, error } = useBoard(project.id, look.filter.trim(), featureId)
  const hasCancelled = look.view === 'cancelled' || Boolean(board?.ids.cancelled.length)
  const offered = {
    cancelled: hasCancelled,
    features: look.view === 'features' || features.length > 0,
    board: true,
    list: true,
    graph: true,
  }
  const newTask = (): void => showTaskDialog(project.id)
  useShortcut('c', newTask)

  return (
    <>
      <TopBar>
        <h1 className="truncate font-semibold">{project.name}</h1>
        <Badge className="max-w-32">
          <GitBranch />
          <span className="truncate">{project.baseBranch}</span>
        </Badge>
        <Segments
          label="View"
          value={look.view}
          options={VIEWS.filter(({ value }) => offered[value])}
          onChange={(view) => change({ view })}
        />
        <span className="-mx-1.25 flex-1" />
        {features.length > 0 && (
          <Select
            aria-label="Feature"
            className="w-29 shrink-0 xl:w-36"
            value={featureId ?? ''}
            onChange={({ target }) => change({ featureId: Number(target.value) || undefined })}
          >
            <option value="">All features</option>
            {features.map(({ id, name }) => (
              <option key={id} value={id}>
                {name}
              </option>
            ))}
          </Select>
        )}
        <SearchBox
          icon={ListFilter}
          aria-label="Filter"
          placeholder="Filter"
          maxLength={200}
          className="w-28 shrink-0 xl:w-50"
          value={look.filter}
          onChange={({ target }) => change({ filter: target.value })}
          onKeyDown={(event) => {
            if (event.key === 'Enter' || event.key === 'ArrowDown') {
              event.preventDefault()
              focusFirstCard()
            } else if (event.key === 'Escape') {
              change({ filter: '' })
              event.currentTarget.blur()
            }
          }}
        />
        <Button look="primary" icon={Plus} keys="c" onClick={newTask}>
          New task
        </Button>
        <IconButton
          icon={Ellipsis}
          label="Import and export"
          aria-haspopup="menu"
          className="-mx-1.5"
          onClick={({ currentTarget }) => showMenu(currentTarget, transferActions(project))}
        />
      </TopBar>
      {/* Its check starts git several times, so the board is read first. */}
      {board && <HealthBanner project={project} />}
      <TrialBanner project={project} />
      {error && (
        <Notice tone="fail" className="m-3">
          {error.message}
        </Notice>
      )}
      {board && (
        <Tasks
          projectId={project.id}
          ids={board.ids}
          look={{ ...look, featureId }}
          features={features}
          onClear={() => change({ filter: '', featureId: undefined })}
        />
      )}
      {board && <SelectionBar ids={board.ids} />}
    </>
  )
}

interface TasksProps {
  projectId: number
  ids: Board['ids']
  look: Look
  features: Result<'board.features'>
  onClear: () => void
}

function Nothing({ projectId, look: { view, filter, featureId }, onClear }: TasksProps): ReactElement {
  if (filter || featureId) {
    return (
      <Empty icon={SearchX} title="No task matches">
        <p>The filter looks for each word in numbers, titles and goals.</p>
        <Button onClick={onClear}>Clear the filter</Button>
      </Empty>
    )
  }
  if (view === 'cancelled') {
    return (
      <Empty icon={Ban} title="No cancelled tasks">
        A task that you cancel waits here with its work, and can be restored.
      </Empty>
    )
  }
  return (
    <Empty icon={SquareKanban} title="No tasks yet">
      <p>
        Say what you want done. An agent does it in its own worktree, and you review the result before it
        lands.
      </p>
      <div className="mt-1 flex gap-2">
        <Button icon={Plus} keys="c" onClick={() => showTaskDialog(projectId)}>
          Write a task
        </Button>
        <Button icon={Download} onClick={() => showImport(projectId)}>
          Import tasks…
        </Button>
      </div>
    </Empty>
  )
}

function Tasks(props: TasksProps): ReactElement {
  const { projectId, ids, features } = props
  const { view } = props.look
  const statuses = view === 'cancelled' ? ([view] as const) : COLUMNS
  const isEmpty = statuses.every((status) => ids[status].length === 0)
  const nothing = <Nothing {...props} />
  if (view === 'board') return <Columns ids={ids}>{isEmpty && nothing}</Columns>
  if (isEmpty) return nothing
  if (view === 'graph') return <TaskGraph projectId={projectId} matches={ids} />
  return (
    <TaskList
      key={view}
      ids={ids}
      statuses={statuses}
      features={view === 'features' ? features : undefined}
    />
  )
}
