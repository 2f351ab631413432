import { useVirtualizer } from '@tanstack/react-virtual'
import { type ReactElement, type ReactNode, useCallback, useEffect, useEffectEvent, useRef } from 'react'
import { useShortcut } from '../ui/shortcuts.tsx'
import { toast } from '../ui/toasts.tsx'
import { Spacer } from './Blocks.tsx'
import { hasLines, isFolded, type ReviewFile, type Subject } from './files.ts'
import { estimatedHeight, FileSection } from './FileSection.tsx'
import { setViewed } from './reads.ts'
import { jumpTo, setFold, type Target, useView } from './view.ts'

interface DiffListProps {
  subject: Subject
  files: ReviewFile[]
  /** Follows the last file. */
  children: ReactNode
}

/** Every file in one scroll. Only those near the screen are drawn, and only those are read. */
export function DiffList({ subject, files, children }: DiffListProps): ReactElement {
  const scroller = useRef<HTMLDivElement>(null)
  const folds = useView((view) => view.folds)
  const picked = useView((view) => view.picked)
  const target = useView((view) => view.target)
  // oxlint-disable-next-line react/incompatible-library -- The React Compiler is not in use.
  const list = useVirtualizer({
    count: files.length,
    getScrollElement: () => scroller.current,
    getItemKey: useCallback((index: number) => files[index]?.path ?? index, [files]),
    estimateSize: (index) =>
      files[index] ? estimatedHeight(files[index], isFolded(files[index], folds)) : 0,
    overscan: 1,
    useFlushSync: false,
  })
  // The files stay in the flow, where the browser's own scroll anchoring is exact to the line.
  list.shouldAdjustScrollPositionOnItemSizeChange = () => false
  const items = list.getVirtualItems()

  const { startIndex = 0, endIndex = 0 } = list.range ?? {}
  const pickedAt = files.findIndex(({ path }) => path === picked)
  const at = pickedAt >= startIndex && pickedAt <= endIndex ? pickedAt : startIndex
  const current = files[at]
  useEffect(() => useView.setState({ current: current?.path ?? null }), [current?.path])

  const targetAt = target ? files.findIndex(({ path }) => path === target.path) : -1
  const drawn = items.some(({ index }) => index === targetAt)
  const approach = useEffectEvent(({ path, line }: Target) => {
    const [file, box] = [files[targetAt], scroller.current]
    const element = box?.querySelector(`[data-index="${targetAt}"]`)
    const toLine = !!file && line !== undefined && hasLines(file)
    if (!file) toast({ text: `${path} is not among these changes.` })
    else if (line !== undefined) setFold(file.key, false)
    // Heights are estimates until a file is drawn, so a far jump takes two steps.
    if (file && !element) return box?.scrollTo({ top: list.measurementsCache[targetAt]?.start })
    if (box && element && !(toLine && element.querySelector('[data-row]')))
      box.scrollBy({ top: element.getBoundingClientRect().top - box.getBoundingClientRect().top })
    // A line is found by its file, once that has loaded.
    if (!toLine) useView.setState({ target: null })
  })
  useEffect(() => {
    if (target) approach(target)
  }, [target, drawn])

  const step = (direction: 1 | -1): void => {
    const next = files[at + direction]
    if (next) jumpTo({ path: next.path })
  }
  const onLeave = useCallback(
    (direction: 1 | -1) => {
      const from = files.findIndex(({ path }) => path === useView.getState().current)
      const next = files[from + direction]
      if (!next) return
      const open = hasLines(next) && !isFolded(next, useView.getState().folds)
      const edge = direction === 1 ? 'first' : 'last'
      jumpTo({ path: next.path, line: open ? edge : undefined })
    },
    [files],
  )
  const folded = !!current && isFolded(current, folds)
  const withoutLines = !!current && (folded || !hasLines(current))
  useShortcut(']', () => step(1))
  useShortcut('[', () => step(-1))
  useShortcut('n', () => onLeave(1), withoutLines)
  useShortcut('p', () => onLeave(-1), withoutLines)
  useShortcut('x', () => {
    if (!current) return
    setFold(current.key, !folded)
    jumpTo({ path: current.path })
  })
  useShortcut('v', () => {
    if (!current || !subject.commit) return
    setViewed(subject.taskId, current, !current.viewed)
    const next = current.viewed ? current : files.find((file, index) => index > at && !file.viewed)
    jumpTo({ path: (next ?? current).path })
  })

  return (
    <div
      ref={scroller}
      data-scroller
      role="region"
      aria-label="Diff"
      tabIndex={0}
      className="@container min-h-0 flex-1 scroll-pt-10 scroll-pb-2 overflow-y-scroll outline-none contain-strict"
    >
      <Spacer height={items[0]?.start} />
      {items.map(({ index, key }) => {
        const file = files[index]
        return (
          <div key={key} ref={list.measureElement} data-index={index}>
            {file && (
              <FileSection
                {...{ subject, file, onLeave }}
                current={index === at}
                folded={isFolded(file, folds)}
              />
            )}
          </div>
        )
      })}
      <Spacer height={list.getTotalSize() - (items.at(-1)?.end ?? 0)} />
      {children}
    </div>
  )
}
