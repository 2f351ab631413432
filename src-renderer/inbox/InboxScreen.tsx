import { useVirtualizer } from '@tanstack/react-virtual'
import { clsx } from 'clsx'
import { Inbox } from 'lucide-react'
import { type ReactElement, useEffect, useRef } from 'react'
import { create } from 'zustand'
import { age, counted } from '#shared/format.ts'
import { pullRequestNeed } from '#shared/rules.ts'
import type { InboxItem } from '#shared/task.ts'
import { useRead } from '../data/client.ts'
import { ConflictBanner } from '../tree/conflicts.tsx'
import { Divider } from '../ui/Divider.tsx'
import { Empty, Notice, TopBar } from '../ui/layout.tsx'
import { useShortcut } from '../ui/shortcuts.tsx'
import { StatusIcon } from '../ui/status.tsx'
import { useNow } from '../ui/useNow.ts'
import { InboxDetail, openItem } from './InboxDetail.tsx'

const ROW_HEIGHT = 72

/** The selection follows its item. When that goes, it stays at the place where the item was. */
const useSelection = create(() => ({ key: '', index: 0 }))

function keyOf({ card, decision }: InboxItem): string {
  return decision ? `decision-${decision.id}` : `review-${card.id}`
}

function Summary({ item: { card, project, decision } }: { item: InboxItem }): ReactElement {
  const now = useNow()
  return (
    <>
      <p className="flex items-center gap-1.5 text-sm text-muted">
        <StatusIcon status={card.status} />
        <span className="truncate">{project}</span> <span>#{card.number}</span>
        <span className="ml-auto shrink-0">{age(now - (decision?.createdAt ?? card.since))}</span>
      </p>
      <p className="truncate font-medium">{card.title}</p>
      <p className="truncate text-sm text-muted">
        {decision?.title ??
          pullRequestNeed(card.facts) ??
          `Ready for review · ${counted(card.size?.files ?? 0, 'file')}`}
        {decision?.permission?.kind === 'command' && (
          <code className="ml-1">{decision.detail?.split('\n', 1)}</code>
        )}
      </p>
    </>
  )
}

function Waiting({ items }: { items: InboxItem[] }): ReactElement {
  const selection = useSelection()
  const found = items.findIndex((item) => keyOf(item) === selection.key)
  const index = found >= 0 ? found : Math.min(selection.index, items.length - 1)
  const selected = items[index]
  const key = selected ? keyOf(selected) : ''
  const scroller = useRef<HTMLDivElement>(null)
  // oxlint-disable-next-line react/incompatible-library -- The React Compiler is not in use.
  const list = useVirtualizer({
    count: items.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 5,
  })
  useEffect(() => {
    useSelection.setState({ key, index })
    list.scrollToIndex(index)
  }, [key, index, list])
  useEffect(() => scroller.current?.focus(), [key])

  const select = (next: number): void => {
    const item = items[next]
    if (item) useSelection.setState({ key: keyOf(item), index: next })
  }
  useShortcut('j', () => select(index + 1))
  useShortcut('ArrowDown', () => select(index + 1))
  useShortcut('k', () => select(index - 1))
  useShortcut('ArrowUp', () => select(index - 1))

  return (
    <div className="flex min-h-0 flex-1">
      <div
        ref={scroller}
        role="listbox"
        aria-label="Waiting for you"
        aria-activedescendant={key}
        tabIndex={0}
        className="w-72 shrink-0 overflow-y-auto border-r p-2 outline-none xl:w-88"
      >
        <div className="relative" style={{ height: list.getTotalSize() }}>
          {list.getVirtualItems().map(({ index: at, start }) => {
            const item = items[at]
            return (
              item && (
                <div
                  key={keyOf(item)}
                  id={keyOf(item)}
                  role="option"
                  aria-selected={at === index}
                  onClick={() => select(at)}
                  onDoubleClick={() => openItem(item)}
                  style={{ top: start, height: ROW_HEIGHT - 2 }}
                  className={clsx(
                    'absolute flex w-full cursor-default flex-col justify-center rounded-lg border px-2.5',
                    at === index ? 'border-muted/50 bg-surface' : 'border-transparent hover:bg-sunken',
                  )}
                >
                  <Summary item={item} />
                </div>
              )
            )
          })}
        </div>
      </div>
      <Divider pane="inbox" side="left" />
      {selected && <InboxDetail key={key} item={selected} />}
    </div>
  )
}

export function InboxScreen(): ReactElement {
  const { data: items, error } = useRead('inbox', {})
  const conflicts = useRead('conflict.list', {}).data
  const overview = useRead('overview', {}).data
  const working = overview?.workingAgents
  const next = overview?.projects.length ? 'Start a task from a board.' : 'Add a project and start a task.'
  return (
    <div className="flex h-full min-w-0 flex-1 flex-col">
      <TopBar>
        <h1 className="font-semibold">Inbox</h1>
        {!!items?.length && (
          <>
            <span className="flex-1 text-muted">{items.length} waiting</span>
            <span className="text-sm text-muted">
              J K to move · {items.some(({ decision }) => decision) && '1–9 to answer · '}Enter to open
            </span>
          </>
        )}
      </TopBar>
      <ConflictBanner />
      {error && (
        <Notice tone="fail" className="m-4">
          {error.message}
        </Notice>
      )}
      {!!items?.length && <Waiting items={items} />}
      {items?.length === 0 && (
        <Empty icon={Inbox} title={conflicts?.length ? 'Nothing else needs you' : 'Nothing needs you'}>
          <p>
            {working ? `${counted(working, 'agent')} at work.` : next} Questions, permissions, plans and
            reviews from every project wait here.
          </p>
        </Empty>
      )}
    </div>
  )
}
