import { type ReactElement, useEffect, useEffectEvent, useMemo, useRef } from 'react'
import { type Hunk, SYMLINK_MODE } from '#shared/diff.ts'
import { act, useRead } from '../data/client.ts'
import { Notice } from '../ui/layout.tsx'
import { useShortcut } from '../ui/shortcuts.tsx'
import { toast } from '../ui/toasts.tsx'
import { Blocks } from './Blocks.tsx'
import { CommentCard } from './CommentCard.tsx'
import { CONTEXT_STEP, DiffRow, GapRow } from './DiffRow.tsx'
import type { ReviewFile, Subject } from './files.ts'
import { BRIEFLY, patchComment } from './reads.ts'
import { type LineRange, piecesOf, rowAt, rowsOf } from './rows.ts'
import { useColours } from './useColours.ts'
import { useSelection } from './useSelection.ts'
import { showContext, useKept, useView } from './view.ts'

interface FileLinesProps {
  subject: Subject
  file: ReviewFile
  hunks: Hunk[]
  current: boolean
  onLeave: (direction: 1 | -1) => void
}

function textLines(bytes: Uint8Array): string[] {
  return new TextDecoder('utf-8', { ignoreBOM: true }).decode(bytes).replace(/\n$/, '').split('\n')
}

/** A file's hunks, with the context and the comments among them. */
export function FileLines({ subject, file, hunks, current, onLeave }: FileLinesProps): ReactElement {
  const { taskId, commit, sides } = subject
  const element = useRef<HTMLDivElement>(null)
  const oneSided = file.change === 'added' || file.change === 'deleted'
  const split = useKept((kept) => kept.split) && !oneSided
  const wanted = useView(({ target }) => (target?.path === file.path ? target.line : undefined))
  const context = useView((view) => view.context[file.key])

  const blob = useRead('diff.blob', { taskId, blob: file.newBlob }, { ...BRIEFLY, enabled: !!context })
  const text = useMemo(() => (blob.data ? textLines(blob.data) : undefined), [blob.data])
  const link = file.oldMode === SYMLINK_MODE || file.newMode === SYMLINK_MODE
  const pieces = useMemo(() => {
    // A link's target never ends in a newline, so that is no news.
    const shown = link
      ? hunks.map((hunk) => ({ ...hunk, lines: hunk.lines.filter((line) => line[0] !== '\\') }))
      : hunks
    return piecesOf(shown, text, context)
  }, [hunks, link, text, context])
  const rows = useMemo(() => rowsOf(pieces, split), [pieces, split])
  const colours = useColours(file.path, pieces)

  // Comments and findings may be on lines that the hunks leave out.
  const needed = [wanted, ...file.comments.map(({ side, endLine }) => side === 'new' && endLine)]
  const missing = needed.find(
    (line): line is number =>
      typeof line === 'number' &&
      !context?.some(([first, last]) => first <= line && line <= last) &&
      rows.some(({ gap }) => gap && gap.first <= line && line <= gap.last),
  )
  useEffect(() => {
    if (missing) showContext(file.key, [missing - 3, missing + 3])
  }, [missing, file.key])

  const { selection, cursor, select } = useSelection({
    rows,
    element,
    current,
    wanted: missing || blob.isFetching ? undefined : wanted,
    onLeave,
  })

  const comment = (): void => {
    if (!commit || sides.length === 0) return
    if (!selection)
      return toast({ text: 'Choose a line first: press N for the next change, or click a line number.' })
    const { side, anchor, head } = selection
    if (!sides.includes(side)) return toast({ text: 'To comment on removed lines, switch to All changes.' })
    const path = side === 'old' ? file.oldPath : file.path
    const lines = { startLine: Math.min(anchor, head), endLine: Math.max(anchor, head) }
    const begun = file.comments.filter((other) => other.state === 'draft' && !other.body)
    // A box that was left empty gives way to the new one.
    for (const { id } of begun) act('comment.delete', { commentId: id }, () => patchComment(taskId, id, null))
    act('comment.add', { taskId, commit, path, side, ...lines }, (added) => {
      useView.setState({ begun: added.id })
      patchComment(taskId, added.id, added)
    })
  }
  const onRelease = useEffectEvent(() => {
    if (!selection?.dragging) return
    select({ ...selection, dragging: false })
    comment()
  })
  useEffect(() => {
    window.addEventListener('mouseup', onRelease)
    return () => window.removeEventListener('mouseup', onRelease)
  }, [])

  const show = (range: LineRange): void => showContext(file.key, range)
  const widen = (): void => {
    const above = rows.findLast((row, index) => row.gap && index < cursor)?.gap
    const below = rows.find((row, index) => row.gap && index > cursor)?.gap
    if (above) show([above.last - CONTEXT_STEP + 1, above.last])
    if (below?.first === 1) show([below.last - CONTEXT_STEP + 1, below.last])
    else if (below) show([below.first, below.first + CONTEXT_STEP - 1])
  }
  useShortcut('c', comment, current)
  useShortcut('e', widen, current)

  const comments = Map.groupBy(file.comments, ({ side, endLine }) => rowAt(rows, side, endLine))
  const drawRow = (index: number): ReactElement => {
    const row = rows[index] ?? {}
    return (
      <div key={`${row.old?.old} ${row.new?.new} ${row.gap?.first}`}>
        <div data-row={index} data-cursor={index === cursor || undefined} className="leading-5.5">
          {row.gap ? (
            <GapRow gap={row.gap} onShow={show} />
          ) : (
            <DiffRow
              {...{ row, split, colours, selection, sides }}
              onPoint={(side, head, extend) => {
                useView.setState({ picked: file.path })
                select({ side, head, anchor: (extend && selection?.anchor) || head, dragging: true })
              }}
            />
          )}
        </div>
        {comments.get(index)?.map((shown) => (
          <div key={shown.id} className="max-w-220 py-1.5 pr-4 pl-4 @xl:pl-22">
            <CommentCard taskId={taskId} comment={shown} />
          </div>
        ))}
      </div>
    )
  }
  return (
    <div ref={element}>
      {(blob.error || blob.data === null) && (
        <Notice tone="needs" className="m-2">
          {blob.error?.message ?? 'This file is too large to show more of it. Open the task in your editor.'}
        </Notice>
      )}
      <Blocks count={rows.length} eager={current} held={cursor} drawRow={drawRow} />
    </div>
  )
}
