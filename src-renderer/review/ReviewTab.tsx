import { FileDiff } from 'lucide-react'
import {
  type ReactElement,
  type ReactNode,
  useEffect,
  useEffectEvent,
  useMemo,
  useState,
  useSyncExternalStore,
} from 'react'
import { counted, shortId } from '#shared/format.ts'
import { awaitsReview } from '#shared/rules.ts'
import type { Card, TaskDetail } from '#shared/task.ts'
import { act, useRead } from '../data/client.ts'
import { Button } from '../ui/Button.tsx'
import { Divider } from '../ui/Divider.tsx'
import { useFocusKept } from '../ui/focus.ts'
import { Badge, Empty, Notice, type Tone } from '../ui/layout.tsx'
import { Segments } from '../ui/Segments.tsx'
import { CommentCard } from './CommentCard.tsx'
import { DiffList } from './DiffList.tsx'
import type { Subject } from './files.ts'
import { FileTree } from './FileTree.tsx'
import { reloadDiff } from './reads.ts'
import { SidePanel } from './SidePanel.tsx'
import { Toolbar } from './Toolbar.tsx'
import { useChanges } from './useChanges.ts'
import { useView } from './view.ts'

/** In a narrower window the tree would leave too little room for code. */
const TREE_WINDOW_WIDTH = 1240

function onResize(listener: () => void): () => void {
  window.addEventListener('resize', listener)
  return () => window.removeEventListener('resize', listener)
}

const SCOPES = [
  { value: 'all', label: 'All changes' },
  { value: 'since', label: 'Since your review' },
] as const

function Banner({
  tone,
  action,
  children,
}: {
  tone: Tone
  action?: ReactNode
  children: ReactNode
}): ReactElement {
  return (
    <Notice tone={tone} className="flex shrink-0 items-center gap-3 rounded-none! border-b">
      <p role="status" className="line-clamp-6 flex-1">
        {children}
      </p>
      {action}
    </Notice>
  )
}

/** Looks for edits made by hand: once the diff is up, and whenever the person comes back to the window. */
function useLook({ id: taskId, facts }: Card, ready: boolean): void {
  const look = useEffectEvent(() => {
    if (awaitsReview(facts)) act('review.look', { taskId })
  })
  const [opened, setOpened] = useState(false)
  if (ready && !opened) setOpened(true)
  useEffect(() => {
    if (!opened) return undefined
    const idle = requestIdleCallback(look)
    window.addEventListener('focus', look)
    return () => {
      cancelIdleCallback(idle)
      window.removeEventListener('focus', look)
    }
  }, [opened])
}

function Review({ card, detail }: { card: Card; detail: TaskDetail }): ReactElement {
  const taskId = card.id
  const { data: sheet, error: sheetError, refetch } = useRead('review.sheet', { taskId })
  const over = card.status === 'done' || card.status === 'cancelled'
  const live = sheet === null || !(card.facts.candidate || over)
  const candidate = live ? undefined : sheet?.candidate
  const commit = candidate?.commit ?? null
  const [scope, setScope] = useState<'all' | 'since'>('all')
  const reviewed = (candidate && sheet?.lastReviewed) ?? null
  const since = scope === 'since' ? reviewed : null
  const { files, complete, elsewhere, conflicts, error } = useChanges(card, live ? 'live' : candidate, since)
  const wide = useSyncExternalStore(onResize, () => innerWidth >= TREE_WINDOW_WIDTH)
  const [chosen, setTree] = useState<boolean>()
  const tree = chosen ?? wide
  useLook(card, complete || !!error)
  useEffect(() => () => useView.setState(useView.getInitialState()), [])

  // The revision that the person knows they are looking at. Only they move it on.
  const [known, setKnown] = useState(card.facts.candidate?.commit)
  const arrived = !!commit && commit === card.facts.candidate?.commit && commit !== known

  const [failure, setFailure] = useState<{ commit: string | null; message: string }>()
  const problem = (sheetError ?? error)?.message ?? (failure?.commit === commit ? failure.message : null)
  const subject = useMemo((): Subject => {
    const sides: Subject['sides'] = since ? ['new'] : ['old', 'new']
    return {
      taskId,
      commit,
      sides: commit && !over ? sides : [],
      onFailure: (message) => setFailure({ commit, message }),
    }
  }, [taskId, commit, since, over])

  useFocusKept(String(arrived))
  const withheld = [
    problem && 'The diff could not be loaded, so it cannot be approved.',
    (!complete || commit !== card.facts.candidate?.commit) && 'Loading the diff…',
    arrived && 'This revision is new. Choose “Review it” above the diff.',
  ].find((reason) => typeof reason === 'string')

  const viewed = files?.filter((file) => file.viewed).length ?? 0
  const tally = files && (viewed > 0 ? `${viewed} of ${files.length} viewed` : counted(files.length, 'file'))
  return (
    <div className="flex h-full min-h-0 min-w-0 flex-1">
      {tree && files?.length !== 0 && (
        <>
          <FileTree files={files} />
          <Divider pane="file tree" side="left" />
        </>
      )}
      <div className="flex min-w-0 flex-1 flex-col bg-surface">
        <Toolbar onTree={() => setTree(!tree)}>
          {live && <Badge tone="working">Work so far · not yet a revision</Badge>}
          {reviewed && (
            <Segments label="Changes to show" value={scope} options={SCOPES} onChange={setScope} />
          )}
          <span className="truncate text-sm text-muted">
            {since && commit ? (
              <code>
                {shortId(since.commit)} → {shortId(commit)}
              </code>
            ) : (
              complete && tally
            )}
          </span>
        </Toolbar>
        {arrived && (
          <Banner
            tone="review"
            action={
              <Button size="small" className="text-text" onClick={() => setKnown(commit)}>
                Review it
              </Button>
            }
          >
            Revision {candidate?.number} ({shortId(commit)}) arrived while you were here. The diff now shows
            it.
          </Banner>
        )}
        {problem && (
          <Banner
            tone="fail"
            action={
              <Button
                size="small"
                className="text-text"
                onClick={() => {
                  setFailure(undefined)
                  reloadDiff()
                  void refetch()
                }}
              >
                Try again
              </Button>
            }
          >
            The diff could not be loaded. {problem}
          </Banner>
        )}
        {conflicts.length > 0 && (
          <Banner tone="plain">
            What you reviewed conflicts with the new base in {conflicts.join(', ')}. The removed lines there
            show the conflict, and what remains is how it was settled.
          </Banner>
        )}
        {!files && !problem && <p className="m-auto text-muted">Reading the changes…</p>}
        {files && (
          <DiffList key={`${commit} ${since?.id}`} subject={subject} files={files}>
            {files.length === 0 && (
              <Empty icon={FileDiff} title={since ? 'Nothing new since your review' : 'No changes'}>
                {since && 'The task’s own work is the same. Choose All changes to see it.'}
                {live &&
                  (card.facts.begun
                    ? 'Edits appear here as they are made.'
                    : 'Start the task, and its edits appear here.')}
              </Empty>
            )}
            <div className="flex flex-col gap-2 p-3">
              {elsewhere.length > 0 && (
                <h2 className="text-xs font-medium text-muted">Comments on other lines</h2>
              )}
              {elsewhere.map((comment) => (
                <CommentCard key={comment.id} apart taskId={taskId} comment={comment} />
              ))}
            </div>
          </DiffList>
        )}
      </div>
      {!live && <Divider pane="review panel" side="right" />}
      {!live && (
        <aside aria-label="Review" className="flex w-66 shrink-0 flex-col border-l xl:w-77">
          {sheet && <SidePanel {...{ card, detail, sheet, withheld }} />}
        </aside>
      )}
    </div>
  )
}

export function ReviewTab({ card, detail }: { card: Card; detail: TaskDetail }): ReactElement {
  return <Review key={card.id} card={card} detail={detail} />
}
