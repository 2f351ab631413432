import { Graph, layout } from '@dagrejs/dagre'
import { clsx } from 'clsx'
import { Workflow } from 'lucide-react'
import { type ReactElement, useMemo } from 'react'
import type { Result } from '#shared/contract/index.ts'
import { type Board, STATUS_LABELS, type TaskLink } from '#shared/task.ts'
import { openTask } from '../app/route.ts'
import { useRead } from '../data/client.ts'
import { Empty } from '../ui/layout.tsx'
import { StatusIcon } from '../ui/status.tsx'

const NODE = { width: 196, height: 72 }

interface Placed {
  task: TaskLink
  left: number
  top: number
}

interface Point {
  x: number
  y: number
}

function sideOf({ x, y }: Point, side: 1 | -1): Point {
  return { x: x + (side * NODE.width) / 2, y }
}

/** A smooth line through the points, with an arrowhead. */
function arrow(points: Point[]): string {
  const curves = points.map(({ x, y }, index) => {
    const from = points[index - 1]
    return from ? `C${(from.x + x) / 2} ${from.y} ${(from.x + x) / 2} ${y} ${x} ${y}` : `M${x} ${y}`
  })
  return `${curves.join(' ')} m-5 -4 l5 4 l-5 4`
}

/** Places the open tasks and what they wait for, from left to right. Finished chains are left out. */
function arrange({ tasks, edges }: Result<'graph'>): {
  nodes: Placed[]
  links: { path: string; isMet: boolean }[]
} {
  const open = new Set(
    tasks.filter(({ status }) => status !== 'done' && status !== 'cancelled').map(({ id }) => id),
  )
  const live = edges.filter(([, after]) => open.has(after))
  const graph = new Graph().setGraph({ rankdir: 'LR', nodesep: 16, ranksep: 56, marginx: 24, marginy: 24 })
  for (const id of new Set(live.flat())) graph.setNode(String(id), { ...NODE })
  for (const [before, after] of live) graph.setEdge(String(before), String(after), {})
  if (live.length > 0) layout(graph)
  const placed = new Map<number, Placed>()
  for (const task of tasks.filter(({ id }) => graph.hasNode(String(id)))) {
    const { x, y } = graph.node(String(task.id))
    placed.set(task.id, { task, left: x - NODE.width / 2, top: y - NODE.height / 2 })
  }
  const links = live.map(([before, after]) => ({
    path: arrow([
      sideOf(graph.node(String(before)), 1),
      ...graph.edge(String(before), String(after)).points.slice(2, -2),
      sideOf(graph.node(String(after)), -1),
    ]),
    isMet: placed.get(before)?.task.status === 'done',
  }))
  return { nodes: [...placed.values()], links }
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
  const drawing = useMemo(() => graph && arrange(graph), [graph])
  if (!drawing) return null
  const { nodes, links } = drawing
  if (nodes.length === 0) {
    return (
      <Empty icon={Workflow} title="No open task waits for another">
        Edit a task and fill in “Waits for”. It then starts by itself once those tasks have landed.
      </Empty>
    )
  }
  const width = Math.max(...nodes.map(({ left }) => left)) + NODE.width + 24
  const height = Math.max(...nodes.map(({ top }) => top)) + NODE.height + 24
  return (
    <div role="group" aria-label="Dependencies" className="relative min-h-0 flex-1 overflow-auto">
      <svg aria-hidden width={width} height={height} className="fill-none" strokeWidth={1.25}>
        {links.map(({ path, isMet }) => (
          <path key={path} d={path} className={isMet ? 'stroke-pass' : 'stroke-muted'} />
        ))}
      </svg>
      {nodes.map(({ task, left, top }) => (
        <button
          key={task.id}
          type="button"
          data-task={task.number}
          style={{ left, top, ...NODE }}
          onClick={() => openTask({ ...task, projectId })}
          className={clsx(
            'absolute flex flex-col gap-0.5 rounded-lg border bg-surface px-2.5 py-1.5 text-left hover:border-muted/50',
            !matches[task.status].includes(task.id) && 'opacity-40',
          )}
        >
          <span className="flex items-center gap-1.5 text-sm text-muted">
            <StatusIcon status={task.status} />#{task.number} · {STATUS_LABELS[task.status]}
          </span>
          <span className="line-clamp-2 leading-snug font-medium wrap-anywhere">{task.title}</span>
        </button>
      ))}
    </div>
  )
}
