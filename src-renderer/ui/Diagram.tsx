import { Graph, layout } from '@dagrejs/dagre'
import { type CSSProperties, type ReactElement, type ReactNode, useMemo } from 'react'

const MARGIN = 24

interface Point {
  x: number
  y: number
}

interface Size {
  width: number
  height: number
}

/** `to` needs `from`. */
export interface Edge {
  from: string
  to: string
  isMet: boolean
}

/** A smooth line through the points, with an arrowhead. */
function arrow(points: Point[]): string {
  const curves = points.map(({ x, y }, index) => {
    const from = points[index - 1]
    return from ? `C${(from.x + x) / 2} ${from.y} ${(from.x + x) / 2} ${y} ${x} ${y}` : `M${x} ${y}`
  })
  return `${curves.join(' ')} m-5 -4 l5 4 l-5 4`
}

function arrange(
  edges: Edge[],
  size: Size,
): { nodes: { id: string; left: number; top: number }[]; links: { path: string; isMet: boolean }[] } {
  const graph = new Graph().setGraph({
    rankdir: 'LR',
    nodesep: 16,
    ranksep: 56,
    marginx: MARGIN,
    marginy: MARGIN,
  })
  for (const { from, to } of edges)
    graph
      .setNode(from, { ...size })
      .setNode(to, { ...size })
      .setEdge(from, to, {})
  layout(graph)
  const sideOf = (id: string, side: 1 | -1): Point => ({
    x: graph.node(id).x + (side * size.width) / 2,
    y: graph.node(id).y,
  })
  return {
    nodes: graph
      .nodes()
      .map((id) => ({ id, left: sideOf(id, -1).x, top: graph.node(id).y - size.height / 2 })),
    links: edges.map(({ from, to, isMet }) => ({
      path: arrow([sideOf(from, 1), ...graph.edge(from, to).points.slice(2, -2), sideOf(to, -1)]),
      isMet,
    })),
  }
}

interface DiagramProps {
  /** They are laid out again whenever this is another array. */
  edges: Edge[]
  size: Size
  /** Draws a node, with the style that places it. */
  children: (id: string, style: CSSProperties) => ReactNode
}

/** Dependencies, from left to right. */
export function Diagram({ edges, size, children }: DiagramProps): ReactElement {
  const { nodes, links } = useMemo(() => arrange(edges, size), [edges, size])
  const width = Math.max(0, ...nodes.map(({ left }) => left)) + size.width + MARGIN
  const height = Math.max(0, ...nodes.map(({ top }) => top)) + size.height + MARGIN
  return (
    <div role="group" aria-label="Dependencies" className="relative min-h-0 flex-1 overflow-auto">
      <svg aria-hidden width={width} height={height} className="fill-none" strokeWidth={1.25}>
        {links.map(({ path, isMet }) => (
          <path key={path} d={path} className={isMet ? 'stroke-pass' : 'stroke-muted'} />
        ))}
      </svg>
      {nodes.map(({ id, left, top }) => children(id, { position: 'absolute', left, top, ...size }))}
    </div>
  )
}
