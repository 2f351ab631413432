import { clsx } from 'clsx'
import { Workflow } from 'lucide-react'
import { type ReactElement, useMemo } from 'react'
import type { Result } from '#shared/contract/index.ts'
import { type Board, STATUS_LABELS } from '#shared/task.ts'
import { openTask } from '../app/route.ts'
import { useRead } from '../data/client.ts'
import { Diagram, type Edge } from '../ui/Diagram.tsx'
import { Empty } from '../ui/layout.tsx'
import { StatusIcon } from '../ui/status.tsx'

const NODE = { width: 196, height: 72 }

/** The open tasks and what they wait for. Finished chains are left out. */
function liveEdges({ tasks, edges }: Result<'graph'>): Edge[] {
  const statuses = new Map(tasks.map(({ id, status }) => [id, status]))
  return edges
    .filter(([, after]) => statuses.get(after) !== 'done' && statuses.get(after) !== 'cancelled')
    .map(([before, after]) => ({
      from: String(before),
      to: String(after),
      isMet: statuses.get(before) === 'done',
    }))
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
  const edges = useMemo(() => (graph ? liveEdges(graph) : []), [graph])
  if (!graph) return null
  if (edges.length === 0) {
    return (
      <Empty icon={Workflow} title="No open task waits for another">
        Edit a task and fill in “Waits for”. Once started, it stays in Queued until those tasks have landed.
      </Empty>
    )
  }
  const tasks = new Map(graph.tasks.map((task) => [String(task.id), task]))
  return (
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
  )
}
