import {
  ArrowLeft,
  Forward,
  GitPullRequestArrow,
  ListTree,
  Moon,
  Play,
  Square,
  SquareTerminal,
} from 'lucide-react'
import type { ReactElement } from 'react'
import { isBusy, refusal } from '#shared/rules.ts'
import { isSkill, type TaskKind } from '#shared/task.ts'
import { showTaskDialog } from '../app/overlays.tsx'
import { leaveTask, openEntry, openNight, openTask, type TaskTab } from '../app/route.ts'
import { isEditable, taskActions } from '../app/taskActions.ts'
import { act, call } from '../data/client.ts'
import { usePending } from '../data/usePending.ts'
import { Button, IconButton } from '../ui/Button.tsx'
import { TopBar } from '../ui/layout.tsx'
import { Menu, type MenuItem } from '../ui/Menu.tsx'
import { Segments } from '../ui/Segments.tsx'
import { keysText, Shortcut, useShortcut } from '../ui/shortcuts.tsx'
import { StatusBadge } from '../ui/status.tsx'
import { isByHand, type TaskProps } from './work.ts'

const TABS: Record<TaskTab, { label: string; keys: string }> = {
  activity: { label: 'Activity', keys: 'Mod+1' },
  plan: { label: 'Plan', keys: 'Mod+2' },
  changes: { label: 'Changes', keys: 'Mod+3' },
  terminal: { label: 'Terminal', keys: 'Mod+4' },
}

const PLAN_LABELS: Partial<Record<TaskKind, string>> = { brainstorm: 'Design', iteration: 'Documents' }

const COMMANDS = {
  start: { icon: Play, keys: 'Mod+g', pending: 'Starting…' },
  stop: { icon: Square, keys: 'Mod+.', pending: 'Stopping…' },
  ready: { icon: GitPullRequestArrow, keys: 'Mod+d', pending: 'Capturing…' },
}

interface CommandProps {
  taskId: number
  command: keyof typeof COMMANDS
  primary?: boolean
  children: string
}

function CommandButton({ taskId, command, primary, children }: CommandProps): ReactElement {
  const { icon, keys, pending } = COMMANDS[command]
  const [waiting, attempt] = usePending()
  const run = (): void => attempt(() => call(`task.${command}`, { taskId }))
  useShortcut(keys, run)
  return (
    <Button
      look={primary ? 'primary' : 'plain'}
      icon={icon}
      title={keysText(keys)}
      disabled={waiting}
      onClick={run}
    >
      {waiting ? pending : children}
    </Button>
  )
}

export function Commands({ card, detail }: TaskProps): ReactElement {
  const { id, facts, status } = card
  const byHand = isByHand({ card, detail })
  const canStart = !refusal(facts, 'start')
  // Nothing runs for a task that a person has in hand, so there is nothing to stop.
  const inHand = facts.mode === 'manual' && status === 'working' && !isBusy(facts)
  const canFinish = byHand && status !== 'todo' && !refusal(facts, 'ready')
  return (
    <>
      {!refusal(facts, 'stop') && !inHand && (
        <CommandButton taskId={id} command="stop">
          Stop
        </CommandButton>
      )}
      {canStart && (
        <CommandButton taskId={id} command="start" primary={!canFinish}>
          {facts.begun ? 'Resume' : 'Start'}
        </CommandButton>
      )}
      {canFinish && (
        <CommandButton taskId={id} command="ready" primary>
          Ready for review
        </CommandButton>
      )}
    </>
  )
}

/** The task's actions, and those that only its own screen knows enough to offer. */
function menuOf({ card, detail }: TaskProps): MenuItem[] {
  const { id: taskId, facts } = card
  const canHandOff = !isSkill(card) && detail.capabilities?.structured === true && detail.runs.length > 0
  return [
    card.kind === 'autopilot' && { label: 'Show the report', icon: Moon, run: () => openNight(card) },
    ...taskActions(card),
    detail.canContinueInTerminal &&
      !refusal(facts, 'takeOver') && {
        label: 'Continue in terminal',
        icon: SquareTerminal,
        run: () => act('task.continueInTerminal', { taskId }, () => openTask(card, 'terminal')),
      },
    canHandOff &&
      !refusal(facts, 'send') && {
        label: 'Hand off to a fresh conversation',
        icon: Forward,
        run: () => act('task.handOff', { taskId }, () => openTask(card, 'activity')),
      },
  ].filter((item) => item !== false)
}

export function TaskBar({
  card,
  detail,
  tab,
  tabs,
}: TaskProps & { tab: TaskTab; tabs: TaskTab[] }): ReactElement {
  const back = (): void =>
    leaveTask(card.projectId, isSkill(card) || card.kind === 'iteration' ? 'features' : 'board')
  useShortcut('Escape', back)
  const { feature } = card
  const actions = menuOf({ card, detail })
  useShortcut('Mod+e', () => showTaskDialog(card.projectId, card.id), isEditable(card))
  return (
    <TopBar>
      <IconButton icon={ArrowLeft} label="Back" title="Back (Esc)" className="-mx-1.5" onClick={back} />
      <span className="text-muted">#{card.number}</span>
      <h1 title={card.title} className="truncate font-semibold">
        {card.title}
      </h1>
      <StatusBadge status={card.status} />
      {card.kind === 'iteration' && feature && (
        <Button
          look="quiet"
          icon={ListTree}
          onClick={() => openEntry(card.projectId, 'feature', feature.key)}
        >
          Feature
        </Button>
      )}
      <span className="flex-1" />
      {tabs.length > 1 && (
        <Segments
          label="Task views"
          value={tab}
          options={tabs.map((value) => ({
            value,
            label: (value === 'plan' && PLAN_LABELS[card.kind]) || TABS[value].label,
            title: keysText(TABS[value].keys),
          }))}
          onChange={(next) => openTask(card, next)}
        />
      )}
      {tabs.map((each) => (
        <Shortcut key={each} keys={TABS[each].keys} run={() => openTask(card, each)} />
      ))}
      <Commands card={card} detail={detail} />
      {actions.length > 0 && <Menu items={actions} />}
    </TopBar>
  )
}
