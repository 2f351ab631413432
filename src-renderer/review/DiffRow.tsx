import { clsx } from 'clsx'
import { ArrowDownFromLine, ArrowUpFromLine, UnfoldVertical } from 'lucide-react'
import type { ReactElement } from 'react'
import { counted } from '#shared/format.ts'
import { IconButton } from '../ui/Button.tsx'
import { CodeText, Spelled } from './CodeText.tsx'
import { type Gap, keyOf, type Line, type LineRange, type Row, type Side } from './rows.ts'
import type { Colours } from './styles.ts'
import { isSelected, type Selection } from './useSelection.ts'

export const ROW_HEIGHT = 22
export const CONTEXT_STEP = 20

const LOOKS = {
  same: { sign: '', tint: '' },
  added: { sign: '+', tint: 'bg-pass-bg' },
  removed: { sign: '−', tint: 'bg-fail-bg' },
}

interface DiffRowProps {
  row: Row
  split: boolean
  colours: Colours | undefined
  selection: Selection | null
  /** The sides that take comments. */
  sides: Side[]
  /** The pointer went down on a line's number, or with `extend` was dragged to it. */
  onPoint: (side: Side, line: number, extend: boolean) => void
}

export function DiffRow({ row, split, colours, selection, sides, onPoint }: DiffRowProps): ReactElement {
  const cell = (line: Line | undefined, numbers: Side[]): ReactElement => {
    if (!line) return <div className="flex-1 bg-canvas" />
    const side = line.new === null ? 'old' : 'new'
    const selected = selection && numbers.includes(selection.side) && isSelected(selection, line)
    // A range of removed lines may run on through the unchanged ones.
    const reach = selection && line[selection.side]
    return (
      <div
        data-line={line[side]}
        data-change={line.change}
        className={clsx('flex min-w-0 flex-1', LOOKS[line.change].tint)}
      >
        <div
          title={sides.includes(side) ? 'Click to comment, or drag over several lines' : undefined}
          className={clsx(
            'flex shrink-0 font-mono text-sm select-none',
            selected ? 'bg-working-bg text-working shadow-[inset_2px_0_var(--color-working)]' : 'text-muted',
            sides.includes(side) && 'cursor-pointer hover:bg-working-bg hover:text-working',
          )}
          onMouseDown={({ button, shiftKey }) => {
            if (button !== 0) return
            if (shiftKey && selection && reach) onPoint(selection.side, reach, true)
            else onPoint(side, line[side] ?? 1, false)
          }}
          onMouseEnter={({ buttons }) => {
            if (buttons === 1 && selection?.dragging && reach) onPoint(selection.side, reach, true)
          }}
        >
          {numbers.map((shown) => (
            <span key={shown} className="w-10.5 pr-1 text-right">
              {line[shown]}
            </span>
          ))}
          <span className="w-5 text-center">{LOOKS[line.change].sign}</span>
        </div>
        <CodeText line={line} spans={colours?.get(keyOf(line))} />
      </div>
    )
  }
  if (!split) return cell(row.new ?? row.old, ['old', 'new'])
  return (
    <div className="flex divide-x">
      {cell(row.old, ['old'])}
      {cell(row.new, ['new'])}
    </div>
  )
}

export function GapRow({ gap, onShow }: { gap: Gap; onShow: (range: LineRange) => void }): ReactElement {
  const { first, last, heading } = gap
  const size = last - first + 1
  const step = { size: 'small', className: 'h-5.5!' } as const
  return (
    <div className="flex items-center bg-canvas text-sm text-muted">
      <div className="flex w-26 shrink-0 justify-center">
        {size > CONTEXT_STEP && first > 1 && (
          <IconButton
            {...step}
            icon={ArrowDownFromLine}
            label={`Show the next ${CONTEXT_STEP} lines`}
            onClick={() => onShow([first, first + CONTEXT_STEP - 1])}
          />
        )}
        {size > CONTEXT_STEP && last < Infinity && (
          <IconButton
            {...step}
            icon={ArrowUpFromLine}
            label={`Show the previous ${CONTEXT_STEP} lines`}
            onClick={() => onShow([last - CONTEXT_STEP + 1, last])}
          />
        )}
      </div>
      <button
        type="button"
        className="flex shrink-0 items-center gap-1.5 hover:text-text"
        onClick={() => onShow([first, last])}
      >
        <UnfoldVertical />
        {last < Infinity ? `Show ${counted(size, 'unchanged line')}` : 'Show the rest of the file'}
      </button>
      <code className="truncate px-3">
        <Spelled text={heading} />
      </code>
    </div>
  )
}
