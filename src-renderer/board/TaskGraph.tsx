import { clsx } from 'clsx'
import { Workflow } from 'lucide-react'
import { type ReactElement, useMemo } from 'react'
import type { Result } from '#shared/contract/index.ts'
import { type Board, STATUS_LABELS } from '#shared/task.ts'
import { openTask } from '../app/route.ts'
import { useRead } from '../data/client.ts'
import { Diagram, type Edge } from '../ui/Diagram.tsx'
import { Empty, Notice } from '../ui/layout.tsx'
import { StatusIcon } from '../ui/status.tsx'

const NODE = { width: 196, height: 72 }

/** More than a person can follow, and few enough to lay out without a stall. */
const MAX_EDGES = 120

/** Of too many, those of the tasks that pass the filter. */
function shownEdges({ tasks, edges }: Result<'graph'>, matches: Board['ids']): Edge[] {
  const done = new Set(tasks.flatMap(({ id, status }) => (status === 'done' ? id : [])))
  const wanted = new Set(Object.values(matches).flat())
  return edges
    .filter((ends) => edges.length <= MAX_EDGES || ends.some((id) => wanted.has(id)))
    .slice(0, MAX_EDGES)
    .map(([before, after]) => ({ from: String(before), to: String(after), isMet: done.has(before) }))
}

/** `matches` are the tasks that pass the filter. The others are dimmed. */
export function TaskGraph({
  projectId,
  matches,
}: {
  projectId: number
  matches: Board['ids']
}): ReactElement | null {
  const graph = useRead('graph', { projectId }, { throwOnError: true }).data
  const edges = useMemo(() => (graph ? shownEdges(graph, matches) : []), [graph, matches])
  if (!graph) return null
  if (graph.edges.length === 0) {
    return (
      <Empty icon={Workflow} title="No open task waits for another">
        Edit a task and fill in “Waits for”. Once started, it stays in Queued until those tasks have landed.
      </Empty>
    )
  }
  if (edges.length === 0) {
    return (
      <Empty icon={Workflow} title="No matching task has a dependency">
        Change or clear the filter to see the others.
      </Empty>
    )
  }
  const tasks = new Map(graph.tasks.map((task) => [String(task.id), task]))
  return (
    <>
      {edges.length < graph.edges.length && (
        <Notice className="mx-3 mt-3">
          This shows {edges.length} of {graph.edges.length.toLocaleString('en')} dependencies. Filter the
          tasks to see others.
        </Notice>
      )}
      <Diagram edges={edges} size={NODE}>
        {(id, style) => {
          const task = tasks.get(id)
          return (
            task && (
              <button
                key={task.id}
                type="button"
                data-task={task.number}
                style={style}
                onClick={() => openTask({ ...task, projectId })}
                className={clsx(
                  'flex flex-col gap-0.5 rounded-lg border bg-surface px-2.5 py-1.5 text-left hover:border-muted/50',
                  !matches[task.status].includes(task.id) && 'opacity-40',
                )}
              >
                <span className="flex items-center gap-1.5 text-sm text-muted">
                  <StatusIcon status={task.status} />#{task.number} · {STATUS_LABELS[task.status]}
                </span>
                <span className="line-clamp-2 leading-snug font-medium wrap-anywhere">{task.title}</span>
              </button>
            )
          )
        }}
      </Diagram>
    </>
  )
}
