import { CircleCheck, CircleX, GitMerge, Hand } from 'lucide-react'
import type { ReactElement } from 'react'
import { MAX_TRIES, type Night, type NightItem } from '#shared/autopilot.ts'
import { counted, shortId } from '#shared/format.ts'
import { taskNumbers } from '#shared/rules.ts'
import type { Status } from '#shared/task.ts'
import { openTask } from '../app/route.ts'
import { useCard } from '../data/cards.ts'
import { Fact } from '../task/Fact.tsx'
import { Progress } from '../task/Progress.tsx'
import { Button } from '../ui/Button.tsx'
import { Markdown } from '../ui/Markdown.tsx'
import { StatusIcon } from '../ui/status.tsx'
import { Claims, Row, RowPart } from './rows.tsx'
import { AT_WORK, Stages } from './states.tsx'

const ICONS: Partial<Record<NightItem['state'], Status>> = {
  landed: 'done',
  blocked: 'needs_you',
  skipped: 'cancelled',
  waiting: 'queued',
  unfinished: 'todo',
}

function standing({ state, failures, waitsFor, checksPassed }: NightItem): string {
  const failed = failures > 0 ? `${failures} of ${MAX_TRIES} tries failed` : ''
  if (state === 'landed')
    return `${counted(checksPassed.length, 'check')} passed${failures > 0 ? ` on try ${failures + 1}` : ''}`
  if (AT_WORK.includes(state)) return `try ${failures + 1} of ${MAX_TRIES}`
  if (state === 'blocked') return failed || 'needs an answer'
  if (waitsFor.length === 0) return failed
  return `${state === 'waiting' ? 'after' : 'needs'} ${taskNumbers(waitsFor)}${state === 'skipped' ? ', which did not land' : ''}`
}

interface ItemProps {
  projectId: number
  night: Night
  item: NightItem
}

function Tried({ tried }: Pick<NightItem, 'tried'>): ReactElement[] {
  return tried.map((text, at) => (
    <Fact key={at} icon={CircleX} tone="fail">
      {text}
    </Fact>
  ))
}

function OpenButton({ projectId, item: { task } }: ItemProps): ReactElement {
  return (
    <Button size="small" className="self-start" onClick={() => openTask({ ...task, projectId })}>
      Open task #{task.number}
    </Button>
  )
}

/** What was tried, and what the task still asks if that is not simply its last failure. */
function Blocker(props: ItemProps): ReactElement {
  const { task, tried } = props.item
  const asked = useCard(task.id)?.decision?.title
  return (
    <div className="-mt-2 flex items-center gap-4 *:self-end">
      <div className="min-w-0 flex-1">
        <Tried tried={tried} />
        {asked && asked !== tried.at(-1) && (
          <Fact icon={Hand} tone="warn">
            {asked}
          </Fact>
        )}
      </div>
      <OpenButton {...props} />
    </div>
  )
}

function Evidence({ projectId, night, item }: ItemProps): ReactElement {
  const { task, state, tried, checksPassed, landedCommit } = item
  const records = night.records.filter(({ taskId }) => taskId === task.id)
  const blocker = state === 'blocked' && records.findLast(({ kind }) => kind === 'blockers')
  return (
    <>
      {(blocker || landedCommit || tried.length > 0) && (
        <RowPart title="Forge observed">
          {blocker ? (
            <div tabIndex={0} className="max-h-96 overflow-y-auto">
              <Markdown>{blocker.markdown}</Markdown>
            </div>
          ) : (
            <div>
              <Tried tried={tried} />
              {checksPassed.map((name) => (
                <Fact key={name} icon={CircleCheck} tone="pass">
                  <code>{name}</code> passed on the files that landed
                </Fact>
              ))}
              {landedCommit && (
                <Fact icon={GitMerge} tone="pass">
                  Landed on <code>{night.branch}</code> as <code>{shortId(landedCommit)}</code>
                </Fact>
              )}
            </div>
          )}
        </RowPart>
      )}
      <Claims records={records} />
      <OpenButton {...{ projectId, night, item }} />
    </>
  )
}

export function ItemRow(props: ItemProps): ReactElement {
  const { task, key, state, landedCommit } = props.item
  return (
    <Row
      icon={<StatusIcon status={ICONS[state] ?? 'working'} />}
      name={`#${task.number} ${task.title}`}
      code={key === `task-${task.number}` ? '' : key}
      preview={state === 'blocked' && <Blocker {...props} />}
      aside={
        <>
          {standing(props.item)}
          {landedCommit && <code>{shortId(landedCommit)}</code>}
        </>
      }
      summary={
        AT_WORK.includes(state) && (
          <>
            <Stages state={state} />
            <div className="mt-1 h-7.5">
              <Progress taskId={task.id} />
            </div>
          </>
        )
      }
    >
      <Evidence {...props} />
    </Row>
  )
}
