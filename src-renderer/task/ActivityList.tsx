import { useVirtualizer } from '@tanstack/react-virtual'
import { ArrowDown } from 'lucide-react'
import {
  type ReactElement,
  type ReactNode,
  type RefObject,
  useCallback,
  useEffect,
  useLayoutEffect,
  useRef,
  useState,
} from 'react'
import { Button } from '../ui/Button.tsx'
import { useShortcut } from '../ui/shortcuts.tsx'
import { ActivityRow } from './ActivityRow.tsx'
import { hasNewer } from './history.ts'
import { type ShownHistory, useHistory } from './useHistory.ts'

/** The next page is read while this many rows are still to come. */
const READ_AHEAD_ROWS = 40
const USUAL_ROW_HEIGHT = 40

interface ActivityListProps {
  taskId: number
  canRestore: boolean
  /** Something after the items needs the person. */
  waiting: boolean
  /** Stands after the newest item. */
  children: ReactNode
}

interface RowsProps extends ActivityListProps {
  history: ShownHistory
  pinnedRef: RefObject<boolean>
}

function Rows({ taskId, canRestore, waiting, children, history, pinnedRef }: RowsProps): ReactElement {
  const scroller = useRef<HTMLDivElement>(null)
  const content = useRef<HTMLDivElement>(null)
  const lastTop = useRef(0)
  const [away, setAway] = useState(false)
  // Kept here, as a row that scrolls out of view is unmounted.
  const [unfolded, setUnfolded] = useState<ReadonlySet<number>>(new Set())
  const toggle = useCallback(
    (seq: number) => setUnfolded((seqs) => seqs.symmetricDifference(new Set([seq]))),
    [],
  )
  const { items } = history
  const firstSeq = items[0]?.seq ?? 0
  const behind = hasNewer(history)

  // oxlint-disable-next-line react/incompatible-library -- The React Compiler is not in use.
  const list = useVirtualizer({
    count: items.length,
    getScrollElement: () => scroller.current,
    getItemKey: useCallback((index: number) => firstSeq + index, [firstSeq]),
    estimateSize: () => USUAL_ROW_HEIGHT,
    // Starting at the end spares drawing the top of the page first.
    initialOffset: () => Math.max(0, items.length * USUAL_ROW_HEIGHT - innerHeight),
    overscan: 4,
    paddingStart: 10,
    anchorTo: 'end',
    useFlushSync: false,
  })
  const rows = list.getVirtualItems()

  const keepAtEnd = useCallback(() => {
    const element = scroller.current
    if (!element || !pinnedRef.current) return
    element.scrollTop = element.scrollHeight
    lastTop.current = element.scrollTop
  }, [pinnedRef])
  useLayoutEffect(keepAtEnd)
  useEffect(() => {
    const sizes = new ResizeObserver(keepAtEnd)
    for (const element of [scroller.current, content.current]) if (element) sizes.observe(element)
    return () => sizes.disconnect()
  }, [keepAtEnd])

  const pin = (on: boolean): void => {
    pinnedRef.current = on
    setAway(!on)
  }
  const jump = (): void => {
    pin(true)
    if (behind) history.load('latest')
  }
  useShortcut('End', jump, away)

  const nearStart = away && firstSeq > 0 && (rows[0]?.index ?? 0) < READ_AHEAD_ROWS
  const nearEnd = behind && (rows.at(-1)?.index ?? 0) >= items.length - READ_AHEAD_ROWS
  useEffect(() => {
    if (nearStart) history.load('older')
    else if (nearEnd) history.load('newer')
  }, [nearStart, nearEnd, history])

  return (
    <div className="relative min-h-0 flex-1">
      <div
        ref={scroller}
        role="log"
        aria-label="Activity"
        aria-live="off"
        tabIndex={0}
        className="h-full overflow-y-auto px-6 [overflow-anchor:none] [scrollbar-gutter:stable_both-edges]"
        onScroll={({ currentTarget: { scrollTop, scrollHeight, clientHeight } }) => {
          const atEnd = scrollHeight - scrollTop - clientHeight < 2
          if (atEnd && !behind) pin(true)
          else if (!atEnd && scrollTop < lastTop.current) pin(false)
          lastTop.current = scrollTop
        }}
      >
        <div ref={content} className="mx-auto max-w-180">
          <div className="relative" style={{ height: list.getTotalSize() }}>
            {rows.map(({ key, index, start }) => {
              const item = items[index]
              return (
                item && (
                  <div
                    key={key}
                    ref={list.measureElement}
                    data-index={index}
                    className="absolute w-full"
                    style={{ top: start }}
                  >
                    <ActivityRow
                      taskId={taskId}
                      item={item}
                      canRestore={canRestore}
                      open={unfolded.has(item.seq)}
                      toggle={toggle}
                    />
                  </div>
                )
              )
            })}
          </div>
          <div hidden={behind}>{children}</div>
        </div>
      </div>
      {away && (
        <Button
          icon={ArrowDown}
          keys="End"
          onClick={jump}
          className="absolute bottom-2 left-1/2 -translate-x-1/2 shadow-md"
        >
          Jump to latest
          {waiting && <span className="text-needs">· needs you</span>}
        </Button>
      )}
    </div>
  )
}

/** The task's activity. It stays at its end until the person scrolls away. */
export function ActivityList(props: ActivityListProps): ReactElement {
  const pinnedRef = useRef(true)
  const history = useHistory(props.taskId, pinnedRef)
  return history ? <Rows {...props} history={history} pinnedRef={pinnedRef} /> : <div className="flex-1" />
}
