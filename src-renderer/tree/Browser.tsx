import { Search } from 'lucide-react'
import { type ReactElement, useEffect, useEffectEvent, useMemo, useRef, useState } from 'react'
import { create } from 'zustand'
import type { EntryKind, OutlineRow } from '#shared/tree.ts'
import { openEntry } from '../app/route.ts'
import { OpenSkills } from '../skills/OpenSkills.tsx'
import { Checkbox } from '../ui/fields.tsx'
import { Notice } from '../ui/layout.tsx'
import { SearchBox } from '../ui/SearchBox.tsx'
import { flatLines, keysAbove, linesOf, visibleLines } from './lines.ts'
import { Outline } from './Outline.tsx'
import { useFound } from './useFound.ts'

const USUAL = { collapsed: new Set<string>(), withArchived: false }

/** By project and kind, so that a tree is as it was left. */
const useLooks = create<Record<string, typeof USUAL>>(() => ({}))

interface BrowserProps {
  projectId: number
  kind: EntryKind
  rows: OutlineRow[]
  selected: string | undefined
}

/** The left half of the screen: the tree, or what a search finds in it. */
export function Browser({ projectId, kind, rows, selected }: BrowserProps): ReactElement {
  const tree = { projectId, kind }
  const look = useLooks((looks) => looks[`${projectId}:${kind}`] ?? USUAL)
  const { collapsed, withArchived } = look
  const change = (part: Partial<typeof USUAL>): void =>
    useLooks.setState({ [`${projectId}:${kind}`]: { ...look, ...part } })
  const [query, setQuery] = useState('')
  const found = useFound(tree, query.trim())
  const scroller = useRef<HTMLDivElement>(null)
  useEffect(() => scroller.current?.focus(), [])

  const current = useMemo(() => rows.filter(({ status }) => status !== 'archived'), [rows])
  const all = useMemo(() => linesOf(withArchived ? rows : current), [rows, current, withArchived])
  const visible = useMemo(() => visibleLines(all, collapsed), [all, collapsed])
  const lines = found
    ? flatLines(found.entries.flatMap(({ id }) => rows.find((row) => row.id === id) ?? []))
    : visible

  const reveal = useEffectEvent(() => {
    const above = new Set(keysAbove(all.find(({ key }) => key === selected)))
    if (!above.isDisjointFrom(collapsed)) change({ collapsed: collapsed.difference(above) })
  })
  useEffect(() => reveal(), [selected, all])

  return (
    <div className="flex w-80 shrink-0 flex-col border-r xl:w-105">
      <SearchBox
        icon={Search}
        aria-label="Search"
        placeholder="Search by meaning, file or symbol"
        maxLength={500}
        className="m-2.5 mb-2"
        value={query}
        onChange={({ target }) => setQuery(target.value)}
        onKeyDown={(event) => {
          if (event.key === 'Escape') setQuery('')
          else if (event.key !== 'Enter' && event.key !== 'ArrowDown') return
          else if (lines[0]) openEntry(projectId, kind, lines[0].key)
          event.preventDefault()
          scroller.current?.focus()
        }}
      />
      {found?.degraded && (
        <Notice tone="needs" className="mx-2.5 mb-2">
          {found.degraded}
        </Notice>
      )}
      {found && lines.length === 0 && (
        <p className="px-4.5 py-1 text-muted">
          {found.pending ? 'Searching by meaning…' : `No ${kind} matches. Try other words.`}
        </p>
      )}
      <Outline
        tree={tree}
        scroller={scroller}
        lines={lines}
        selected={selected}
        collapsed={collapsed}
        onToggle={(key) => change({ collapsed: collapsed.symmetricDifference(new Set([key])) })}
      />
      <div className="flex flex-col gap-3 border-t px-4.5 py-2.5 empty:hidden">
        <OpenSkills projectId={projectId} />
        {rows.length > current.length && (
          <Checkbox
            className="text-sm text-muted"
            checked={withArchived}
            onChange={({ target }) => change({ withArchived: target.checked })}
          >
            Show {rows.length - current.length} archived
          </Checkbox>
        )}
      </div>
    </div>
  )
}
