import { useVirtualizer } from '@tanstack/react-virtual'
import { clsx } from 'clsx'
import {
  type DragEvent,
  type HTMLAttributes,
  type KeyboardEvent,
  type ReactElement,
  type RefObject,
  useEffect,
  useState,
} from 'react'
import type { OutlineRow } from '#shared/tree.ts'
import { showMenu } from '../app/overlays.tsx'
import { openEntry } from '../app/route.ts'
import { isPress } from '../ui/shortcuts.tsx'
import { entryActions, moveEntry, type Tree } from './entryActions.tsx'
import { LineFace } from './LineFace.tsx'
import { type Line, parentOnDrop } from './lines.ts'

const ROW_HEIGHT = 30
const INDENT = 20
/** Deeper levels would leave no room for a name. */
const MAX_INDENTS = 8

interface OutlineProps {
  tree: Tree
  scroller: RefObject<HTMLDivElement | null>
  lines: Line[]
  selected: string | undefined
  collapsed: ReadonlySet<string>
  onToggle: (key: string) => void
}

export function Outline({
  tree,
  scroller,
  lines,
  selected,
  collapsed,
  onToggle,
}: OutlineProps): ReactElement {
  // oxlint-disable-next-line react/incompatible-library -- The React Compiler is not in use.
  const list = useVirtualizer({
    count: lines.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 6,
    useFlushSync: false,
  })
  const index = lines.findIndex(({ key }) => key === selected)
  useEffect(() => {
    if (index >= 0) list.scrollToIndex(index)
  }, [index, list])
  const select = (line: Line | null | undefined): void => {
    if (line) openEntry(tree.projectId, tree.kind, line.key)
  }
  const isOpen = (line: Line): boolean => line.children > 0 && !collapsed.has(line.key)
  const menu = ({ row }: Line, anchor: Element): void => {
    if (row) showMenu(anchor, entryActions(tree, row))
  }

  function onKeyDown(event: KeyboardEvent): void {
    const line = lines[index]
    const page = Math.floor(event.currentTarget.clientHeight / ROW_HEIGHT)
    const go = (to: number) => () => select(lines[Math.max(0, Math.min(lines.length - 1, to))])
    const keys: Record<string, (() => void) | undefined> = {
      ArrowDown: go(index + 1),
      ArrowUp: go(index - 1),
      PageDown: go(index + page),
      PageUp: go(index - page),
      Home: go(0),
      End: go(Infinity),
      ...(line && {
        ArrowRight: () => line.children > 0 && (isOpen(line) ? select(lines[index + 1]) : onToggle(line.key)),
        ArrowLeft: () => (isOpen(line) ? onToggle(line.key) : select(line.parent)),
        Enter: () => line.children > 0 && onToggle(line.key),
        '.': () => menu(line, document.getElementById(`line-${index}`) ?? event.currentTarget),
      }),
    }
    // A key that is held down must not go on to delete the next entry.
    const actions = line?.row && !event.repeat ? entryActions(tree, line.row) : []
    for (const { keys: key, run } of actions) if (key) keys[key] = run
    const run = isPress(event, event.key) && keys[event.key]
    if (!run) return
    event.preventDefault()
    run()
  }

  const [drag, setDrag] = useState<{ row: OutlineRow; over?: Line | null }>()
  const dropZone = (target: Line | null): HTMLAttributes<HTMLElement> => ({
    onDragOver(event: DragEvent) {
      event.stopPropagation()
      if (!drag) return
      const over = parentOnDrop(drag.row, target) === undefined ? undefined : target
      if (over !== undefined) event.preventDefault()
      if (over !== drag.over) setDrag({ ...drag, over })
    },
    onDrop(event: DragEvent) {
      event.stopPropagation()
      const parentKey = drag && parentOnDrop(drag.row, target)
      if (drag && parentKey !== undefined) moveEntry(tree, drag.row, parentKey)
      setDrag(undefined)
    },
  })

  return (
    <div
      ref={scroller}
      role="tree"
      aria-label={tree.kind === 'feature' ? 'Features' : 'Workflows'}
      aria-activedescendant={index >= 0 ? `line-${index}` : undefined}
      tabIndex={0}
      onKeyDown={onKeyDown}
      {...dropZone(null)}
      className={clsx(
        'group min-h-0 flex-1 overflow-y-auto px-2.5 pb-8 outline-none select-none',
        drag?.over === null && 'bg-working-bg',
      )}
    >
      <div className="relative" style={{ height: list.getTotalSize() }}>
        {list.getVirtualItems().map(({ index: at, start }) => {
          const line = lines[at]
          return (
            line && (
              <div
                key={line.key}
                id={`line-${at}`}
                role="treeitem"
                title={line.row ? `${line.row.name} (${line.key})` : undefined}
                aria-level={line.level}
                aria-posinset={line.place}
                aria-setsize={line.siblings}
                aria-selected={at === index}
                aria-expanded={line.children > 0 ? isOpen(line) : undefined}
                draggable={line.row !== null}
                onDragStart={() => line.row && setDrag({ row: line.row })}
                onDragEnd={() => setDrag(undefined)}
                {...dropZone(line)}
                onClick={({ target }) => {
                  select(line)
                  if (!line.row || (target as Element).closest('[data-toggle]')) onToggle(line.key)
                }}
                onContextMenu={({ currentTarget }) => menu(line, currentTarget)}
                style={{
                  top: start,
                  height: ROW_HEIGHT - 2,
                  paddingLeft: 8 + Math.min(line.level - 1, MAX_INDENTS) * INDENT,
                }}
                className={clsx(
                  'absolute inset-x-0 flex cursor-default items-center gap-1.5 rounded-md pr-2 hover:bg-sunken',
                  at === index && 'bg-sunken font-medium ring-working ring-inset group-focus-visible:ring-1',
                  drag?.over === line && 'bg-working-bg ring-1 ring-working ring-inset',
                  drag?.row.key === line.key && 'opacity-40',
                )}
              >
                <LineFace line={line} open={isOpen(line)} />
              </div>
            )
          )
        })}
      </div>
    </div>
  )
}
