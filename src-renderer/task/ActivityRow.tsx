import { clsx } from 'clsx'
import {
  Bot,
  CircleCheck,
  CircleX,
  CornerDownRight,
  FileSearch,
  GitBranch,
  GitCommitHorizontal,
  GitMerge,
  GitPullRequestArrow,
  Hand,
  ListChecks,
  type LucideIcon,
  ShieldCheck,
  TriangleAlert,
  Undo2,
} from 'lucide-react'
import { memo, type ReactElement } from 'react'
import type { Activity, ActivityItem, Note } from '#shared/activity.ts'
import type { Resolution } from '#shared/decision.ts'
import { counted, duration, usageText } from '#shared/format.ts'
import { act } from '../data/client.ts'
import { Markdown } from '../ui/Markdown.tsx'
import { Fact, type Fold, FoldButton, MARGIN_BUTTON } from './Fact.tsx'
import { Message } from './Message.tsx'
import { OUTCOMES } from './outcomes.ts'
import { clockTime } from './time.ts'
import { OpenToolFact, ToolFact } from './ToolFact.tsx'

const NOTE_ICONS: Record<Note['topic'] | NonNullable<Note['tone']>, LucideIcon> = {
  worktree: GitBranch,
  revision: GitCommitHorizontal,
  check: ShieldCheck,
  review: GitPullRequestArrow,
  landing: GitMerge,
  plan: ListChecks,
  agent: Bot,
  pass: CircleCheck,
  fail: CircleX,
  warn: TriangleAlert,
}

const RESOLVERS: Record<Resolution['by'], string> = {
  person: 'answered by you',
  rule: 'by a rule',
  default: 'by default',
  withdrawn: 'withdrawn',
}

type Body<Type extends Activity['type']> = Extract<Activity, { type: Type }>

function TurnHeader({ turn, restore }: { turn: Body<'turn'>; restore: ReactElement | null }): ReactElement {
  const { number, outcome, durationMs, usage } = turn
  const ending = outcome && outcome !== 'completed' && OUTCOMES[outcome]
  return (
    <div className="flex items-center gap-2.5 pt-3 pb-1 text-sm text-muted">
      <h2>Turn {number}</h2>
      <hr className="flex-1" />
      {ending && <span className={ending.colour}>{ending.label}</span>}
      {[durationMs !== null && duration(durationMs), usageText(usage)].filter(Boolean).join(' · ')}
      {restore}
    </div>
  )
}

/** What an agent says is quoted, and never looks like a fact. */
function Claim({ claim: { agent, text, thought }, fold }: { claim: Body<'text'>; fold: Fold }): ReactElement {
  return (
    <div className="py-1.25">
      <figure className={clsx('ml-1.5 border-l-2 pl-3.5', thought && 'text-muted')}>
        <figcaption className="flex justify-between text-sm text-muted">
          {agent} {thought ? 'thinks' : 'says'}
          {thought && <FoldButton {...fold} />}
        </figcaption>
        {(!thought || fold.open) && <Markdown>{text}</Markdown>}
      </figure>
    </div>
  )
}

/** It stands where it was answered, below the call that asked, so it speaks of the past. */
function Answered({
  decision: { request, resolution },
  fold,
}: {
  decision: Body<'decision'>
  fold: Fold
}): ReactElement {
  const { title, detail } = request
  const isShort = detail !== undefined && /^.{1,160}$/.test(detail)
  return (
    <Fact icon={Hand} aside={RESOLVERS[resolution.by]} detail={isShort ? undefined : detail} fold={fold}>
      <span className="mr-1 text-muted">
        {title.replace(/^Wants to/, 'Had asked to')} {isShort && <code>{detail}</code>}
      </span>{' '}
      <span className="font-medium whitespace-pre-wrap">{resolution.answer}</span>
    </Fact>
  )
}

interface ActivityRowProps {
  taskId: number
  item: ActivityItem
  canRestore: boolean
  open: boolean
  toggle: (seq: number) => void
}

export const ActivityRow = memo(function ActivityRow(props: ActivityRowProps): ReactElement {
  const { taskId, item, canRestore, open, toggle } = props
  const { body } = item
  const fold = { open, toggle: () => toggle(item.seq) }
  const restore = (
    checkpoint: string | null | undefined,
    label: string,
    title: string,
  ): ReactElement | null =>
    checkpoint && canRestore ? (
      <button
        type="button"
        title={title}
        className={MARGIN_BUTTON}
        onClick={() => act('task.restoreCheckpoint', { taskId, checkpoint })}
      >
        <Undo2 /> {label}
      </button>
    ) : null

  switch (body.type) {
    case 'turn': {
      const title = 'Put the files back as they were when this turn ended. You can undo it.'
      return <TurnHeader turn={body} restore={restore(body.checkpoint, 'Restore', title)} />
    }
    case 'message':
      return body.from === 'person' ? (
        <div className="py-1.25">
          <Message heading="You" text={body.text} attachments={body.attachments} aside={clockTime(item.at)} />
        </div>
      ) : (
        <Fact icon={CornerDownRight} detail={body.text} fold={fold}>
          Forge instructed the agent
        </Fact>
      )
    case 'text':
      return <Claim claim={body} fold={fold} />
    case 'tool': {
      const fact = { call: body.call, durationMs: body.durationMs, fold }
      return body.call.state === 'running' ? (
        <OpenToolFact taskId={taskId} {...fact} />
      ) : (
        <ToolFact {...fact} />
      )
    }
    case 'reads':
      return (
        <Fact
          icon={FileSearch}
          detail={body.paths.length > 1 ? body.paths.join('\n') : undefined}
          fold={fold}
        >
          Read {body.paths.length === 1 ? <code>{body.paths[0]}</code> : counted(body.paths.length, 'file')}
        </Fact>
      )
    case 'decision':
      return <Answered decision={body} fold={fold} />
    case 'note':
      return (
        <Fact
          boxed
          icon={NOTE_ICONS[body.tone ?? body.topic]}
          tone={body.tone}
          detail={body.detail}
          fold={body.tone === 'fail' || body.tone === 'warn' ? undefined : fold}
          aside={
            <>
              {body.aside ?? clockTime(item.at)}
              {restore(body.undo, 'Undo', 'Put the files back as they were before this.')}
            </>
          }
        >
          {body.text} {body.code && <code>{body.code}</code>}
        </Fact>
      )
  }
})
