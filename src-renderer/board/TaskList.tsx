import { ArchiveRestore, Ellipsis, ListTree } from 'lucide-react'
import { type ReactElement, useEffect, useMemo, useRef } from 'react'
import type { Result } from '#shared/contract/index.ts'
import { age } from '#shared/format.ts'
import { type Board, type Card, type Status, STATUS_LABELS } from '#shared/task.ts'
import { useCard } from '../data/cards.ts'
import { act } from '../data/client.ts'
import { Button, IconButton } from '../ui/Button.tsx'
import { LineCounts } from '../ui/layout.tsx'
import { StatusIcon } from '../ui/status.tsx'
import { useNow } from '../ui/useNow.ts'
import { neighbour, useCursor } from './keyboard.ts'
import { showTaskMenu, useOpener } from './opener.ts'
import { useRows } from './rows.ts'
import { useSelection } from './selection.tsx'
import { SignLine, signsOf } from './signs.tsx'

const ROW_HEIGHT = 36

/** What waits for a person comes first, and the long lists last. */
const ORDER: Status[] = ['needs_you', 'review', 'working', 'queued', 'todo', 'done', 'cancelled']

interface Placing {
  isFirst: boolean
  /** Its heading does not say it. */
  showsStatus: boolean
}

function Row({ card, isFirst, showsStatus }: Placing & { card: Card }): ReactElement {
  const element = useRef<HTMLElement>(null)
  const now = useNow()
  const [sign] = signsOf(card, now)
  return (
    <article
      ref={element}
      {...useOpener(card, element, isFirst)}
      className="flex h-full items-center gap-3 border-b bg-surface pr-2 pl-4 select-none hover:bg-sunken data-selected:bg-sunken data-selected:shadow-[inset_3px_0_var(--color-text)]"
    >
      {showsStatus && (
        <span role="img" aria-label={STATUS_LABELS[card.status]}>
          <StatusIcon status={card.status} />
        </span>
      )}
      <span className="w-11 shrink-0 text-sm text-muted">#{card.number}</span>
      <h3 title={card.title} className="flex-1 truncate font-medium">
        {card.title}
      </h3>
      <span className="max-w-32 truncate text-sm text-muted empty:hidden">
        {!showsStatus && card.feature?.name}
      </span>
      <div className="w-48 shrink-0 empty:hidden xl:w-56">
        {card.decision ? (
          <p className="truncate text-sm text-needs">
            {card.decision.title}
            {card.decision.permission?.kind === 'command' && (
              <code className="ml-1 text-xs">{card.decision.detail}</code>
            )}
          </p>
        ) : (
          sign && <SignLine sign={sign} />
        )}
      </div>
      <span className="w-16 shrink-0 truncate text-sm text-muted xl:w-20">
        {card.facts.mode === 'agent' && card.agent}
      </span>
      <span className="w-20 shrink-0 text-right">{!!card.size?.files && <LineCounts {...card.size} />}</span>
      <span className="w-12 shrink-0 text-right text-sm text-muted">{age(now - card.since)}</span>
      {card.status === 'cancelled' ? (
        <Button size="small" icon={ArchiveRestore} onClick={() => act('task.restore', { taskId: card.id })}>
          Restore
        </Button>
      ) : (
        <IconButton
          icon={Ellipsis}
          label={`Actions for #${card.number}`}
          tabIndex={-1}
          onClick={({ currentTarget }) => showTaskMenu(card, currentTarget)}
        />
      )}
    </article>
  )
}

function TaskRow({ id, ...placing }: Placing & { id: number }): ReactElement | undefined {
  const card = useCard(id)
  return card && <Row card={card} {...placing} />
}

interface TaskListProps {
  ids: Board['ids']
  statuses: readonly Status[]
  /** With these the tasks are grouped by feature, and else by status. */
  features?: Result<'board.features'>
}

function groupsOf({
  ids,
  statuses,
  features,
}: TaskListProps): { icon: ReactElement; label: string; tasks: number[] }[] {
  const shown = ORDER.filter((status) => statuses.includes(status))
  if (!features)
    return shown.map((status) => ({
      icon: <StatusIcon status={status} />,
      label: STATUS_LABELS[status],
      tasks: ids[status],
    }))
  const featureOf = new Map(features.flatMap((feature) => feature.taskIds.map((id) => [id, feature])))
  const tasks = Map.groupBy(
    shown.flatMap((status) => ids[status]),
    (id) => featureOf.get(id),
  )
  return [...features, undefined].map((feature) => ({
    icon: <ListTree className="text-muted" />,
    label: feature?.name ?? 'No feature',
    tasks: tasks.get(feature) ?? [],
  }))
}

export function TaskList({ ids, statuses, features }: TaskListProps): ReactElement {
  const scroller = useRef<HTMLDivElement>(null)
  const groups = useMemo(
    () => new Map(groupsOf({ ids, statuses, features }).map((group, index) => [`group ${index}`, group])),
    [ids, statuses, features],
  )
  const keys = useMemo(
    () => [...groups].flatMap(([key, { tasks }]) => (tasks.length > 0 ? [key, ...tasks] : [])),
    [groups],
  )
  const taskIds = useMemo(() => keys.filter((key) => typeof key === 'number'), [keys])
  useEffect(() => {
    useSelection.setState({ rows: taskIds })
    return () => useSelection.setState({ rows: undefined })
  }, [taskIds])
  const rows = useRows(scroller, keys, ROW_HEIGHT)
  return (
    <div
      ref={scroller}
      className="min-h-0 flex-1 overflow-y-auto select-none"
      onKeyDown={(event) => {
        const id = neighbour([taskIds], useCursor.getState().id, event.key)
        if (id === undefined) return
        event.preventDefault()
        useCursor.setState({ id })
      }}
    >
      <div className="relative" style={{ height: rows.getTotalSize() }}>
        {rows.getVirtualItems().map(({ index, start, size }) => {
          const key = keys[index]
          const group = groups.get(String(key))
          return (
            <div key={key} className="absolute inset-x-0" style={{ top: start, height: size }}>
              {typeof key === 'number' && (
                <TaskRow id={key} isFirst={index === 1} showsStatus={features !== undefined} />
              )}
              {group && (
                <h2 className="flex h-full items-center gap-1.5 border-b px-4 font-semibold">
                  {group.icon}
                  <span className="truncate">{group.label}</span>{' '}
                  <span className="font-normal text-muted">{group.tasks.length}</span>
                </h2>
              )}
            </div>
          )
        })}
      </div>
    </div>
  )
}
