import { useQuery } from '@tanstack/react-query'
import { clsx } from 'clsx'
import { ChevronDown, ChevronRight, MessageSquare, ShieldAlert } from 'lucide-react'
import { memo, type ReactElement, type ReactNode, useEffect, useRef } from 'react'
import { Checkbox } from '../ui/fields.tsx'
import { Badge, LineCounts, Notice } from '../ui/layout.tsx'
import { Spacer } from './Blocks.tsx'
import { Spelled } from './CodeText.tsx'
import { CommentCard } from './CommentCard.tsx'
import { ROW_HEIGHT } from './DiffRow.tsx'
import { FileFacts, isImage } from './FileFacts.tsx'
import { FileLines } from './FileLines.tsx'
import { foldReason, hasLines, type ReviewFile, type Subject } from './files.ts'
import { hunksRead, setViewed } from './reads.ts'
import { jumpTo, setFold, useView } from './view.ts'

const HEADER_HEIGHT = 34
const PICTURE_HEIGHT = 250

/** About how many rows of context and gaps a changed file has. */
const USUAL_CONTEXT = 8

function linesHeight({ added, removed, change }: ReviewFile): number {
  return (added + removed + (change === 'added' || change === 'deleted' ? 0 : USUAL_CONTEXT)) * ROW_HEIGHT
}

export function estimatedHeight(file: ReviewFile, folded: boolean): number {
  if (folded) return HEADER_HEIGHT
  return (
    HEADER_HEIGHT +
    (isImage(file) ? PICTURE_HEIGHT : 0) +
    (hasLines(file) ? linesHeight(file) : HEADER_HEIGHT)
  )
}

interface FileProps {
  subject: Subject
  file: ReviewFile
  current: boolean
  onLeave: (direction: 1 | -1) => void
}

function LoadedLines(props: FileProps): ReactNode {
  const { subject, file } = props
  const { data: hunks, error } = useQuery(hunksRead(subject.taskId, file))
  const { onFailure } = subject
  useEffect(() => {
    if (error) onFailure(error.message)
  }, [error, onFailure])
  // A jump to one of its lines would otherwise wait for ever.
  const stranded = useView(({ target }) => target?.path === file.path) && (!!error || hunks?.length === 0)
  useEffect(() => {
    if (stranded) useView.setState({ target: null })
  }, [stranded])
  if (hunks?.length) return <FileLines {...props} hunks={hunks} />
  if (!hunks && !error) return <Spacer busy height={linesHeight(file)} />
  return (
    <Notice tone={error ? 'fail' : 'needs'} className="m-2">
      {error?.message ?? 'This change is too large to show. Open the task in your editor to read it.'}
    </Notice>
  )
}

export const FileSection = memo(function FileSection({
  folded,
  ...props
}: FileProps & { folded: boolean }): ReactElement {
  const { subject, file, current } = props
  const section = useRef<HTMLElement>(null)
  const reason = foldReason(file)
  const open = file.comments.filter(({ state }) => state !== 'resolved').length
  const Chevron = folded ? ChevronRight : ChevronDown
  // Folding a file from the middle would leave the screen on some later one.
  const keepInView = (): void => {
    const header = section.current?.firstElementChild
    const stuck =
      header && header.getBoundingClientRect().top > (section.current?.getBoundingClientRect().top ?? 0)
    if (stuck) jumpTo({ path: file.path })
  }
  return (
    <section ref={section} aria-label={file.path} className={clsx(!folded && 'border-b')}>
      <header className="sticky top-0 z-1 flex h-8.5 items-center gap-2 border-b bg-canvas pr-3">
        <button
          type="button"
          aria-expanded={!folded}
          title={file.change === 'renamed' ? `${file.oldPath} → ${file.path}` : file.path}
          className="flex h-full min-w-0 flex-1 items-center gap-1.5 pl-3"
          onClick={() => {
            keepInView()
            setFold(file.key, !folded)
          }}
        >
          <Chevron className={current ? 'text-text' : 'text-muted'} />
          {/* A long path loses its start, not the file's name. */}
          <code dir="rtl" className={clsx('truncate', current && 'font-semibold')}>
            <bdi dir="ltr">
              {file.change === 'renamed' && (
                <span className="text-muted">
                  <Spelled text={file.oldPath} /> →{' '}
                </span>
              )}
              <Spelled text={file.path} />
            </bdi>
          </code>
          {file.change === 'deleted' && <Badge tone="fail">Deleted</Badge>}
          {file.change === 'added' && <Badge>New</Badge>}
          {file.change === 'renamed' && <Badge>Renamed</Badge>}
          {reason && <Badge>{reason}</Badge>}
          {file.sensitive && (
            <Badge tone="needs">
              <ShieldAlert />
              Sensitive
            </Badge>
          )}
          {open > 0 && (
            <Badge tone="review">
              <MessageSquare aria-label="Comments" />
              {open}
            </Badge>
          )}
        </button>
        {hasLines(file) && <LineCounts added={file.added} removed={file.removed} />}
        {subject.commit && (
          <Checkbox
            className="ml-1.5 shrink-0 gap-1.5! text-sm text-muted"
            checked={file.viewed}
            onChange={({ target }) => {
              keepInView()
              setViewed(subject.taskId, file, target.checked)
            }}
          >
            Viewed
          </Checkbox>
        )}
      </header>
      {!folded && <FileFacts taskId={subject.taskId} file={file} />}
      {!folded && hasLines(file) && <LoadedLines key={file.key} {...props} />}
      {!folded &&
        !hasLines(file) &&
        file.comments.map((comment) => (
          <div key={comment.id} className="px-3 pb-2">
            <CommentCard apart taskId={subject.taskId} comment={comment} />
          </div>
        ))}
    </section>
  )
})
