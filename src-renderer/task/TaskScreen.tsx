import { FileQuestion, Hand } from 'lucide-react'
import { type ReactElement, useEffect, useEffectEvent } from 'react'
import { type Card, isSkill } from '#shared/task.ts'
import { leaveTask, openNight, openTask, type Route, type TaskTab } from '../app/route.ts'
import { useCard } from '../data/cards.ts'
import { useRead } from '../data/client.ts'
import { Documents } from '../iteration/Documents.tsx'
import { PlanTab } from '../plan/PlanTab.tsx'
import { readAhead } from '../review/reads.ts'
import { ReviewTab } from '../review/ReviewTab.tsx'
import { SkillPanel } from '../skills/SkillPanel.tsx'
import { TerminalTab } from '../terminal/TerminalTab.tsx'
import { Button } from '../ui/Button.tsx'
import { Divider } from '../ui/Divider.tsx'
import { useFocusKept } from '../ui/focus.ts'
import { Empty } from '../ui/layout.tsx'
import { ActivityTab } from './ActivityTab.tsx'
import { SidePanel } from './SidePanel.tsx'
import { TaskBar } from './TaskBar.tsx'
import { isInStage, isInTerminal, type TaskProps, withoutDoing } from './work.ts'

type TaskRoute = Extract<Route, { screen: 'task' }>

function tabsOf({ card, detail }: TaskProps): TaskTab[] {
  if (isSkill(card)) return card.kind === 'brainstorm' ? ['activity', 'plan'] : ['activity']
  if (isInStage(card)) return ['activity', 'plan']
  const { facts } = card
  const plans = facts.mode === 'agent' && (detail.involvement === 'guided' || detail.planFirst)
  const tabs: TaskTab[] = ['activity']
  if (detail.hasPlan || plans || card.kind === 'iteration') tabs.push('plan')
  if (facts.begun || detail.candidate) tabs.push('changes')
  if (facts.hasWorktree || detail.terminals.length > 0) tabs.push('terminal')
  return tabs
}

/** The diff of work under way follows what the agent is doing. */
function Changes({ card, detail }: TaskProps): ReactElement {
  return <ReviewTab card={useCard(card.id) ?? card} detail={detail} />
}

/** Points to an open Decision from a tab that does not show it. */
function DecisionBanner({ card, tab }: { card: Card; tab: TaskTab }): ReactElement | null {
  const home = card.decision?.kind === 'plan' ? 'plan' : 'activity'
  if (!card.decision || tab === 'activity' || tab === home) return null
  return (
    <div className="flex shrink-0 items-center gap-2 border-b bg-needs-bg px-4 py-1.5">
      <Hand className="text-needs" />
      <p className="flex-1 truncate text-needs">{card.decision.title}</p>
      <Button size="small" onClick={() => openTask(card, home)}>
        Show the decision
      </Button>
    </div>
  )
}

function OpenTask({ card, detail, route }: TaskProps & { route: TaskRoute }): ReactElement {
  const tabs = tabsOf({ card, detail })
  const tab = tabs.includes(route.tab) ? route.tab : 'activity'
  useFocusKept(`${tab}:${card.status}:${card.facts.step}:${card.decision?.id}`)

  // The conversation is in the terminal for as long as the agent runs there.
  const inTerminal = isInTerminal(detail)
  const followAgent = useEffectEvent(() => {
    if (tab === 'activity' && !card.decision) openTask(card, 'terminal')
  })
  useEffect(() => {
    if (inTerminal) followAgent()
  }, [inTerminal])

  return (
    <div className="flex h-full min-w-0 flex-1 flex-col">
      <TaskBar card={card} detail={detail} tab={tab} tabs={tabs} />
      <DecisionBanner card={card} tab={tab} />
      <div className="flex min-h-0 flex-1">
        {tab === 'changes' && <Changes card={card} detail={detail} />}
        {tab === 'plan' && (card.kind === 'iteration' ? <Documents card={card} /> : <PlanTab card={card} />)}
        {(tab === 'activity' || tab === 'terminal') && (
          <>
            <div className="flex min-w-0 flex-1 flex-col bg-surface">
              {tab === 'activity' ? (
                <ActivityTab card={card} detail={detail} />
              ) : (
                <TerminalTab card={card} detail={detail} chosen={route.terminal} />
              )}
            </div>
            <Divider key={card.kind} pane="task's details" side="right" />
            {isSkill(card) ? <SkillPanel card={card} /> : <SidePanel card={card} detail={detail} />}
          </>
        )}
      </div>
    </div>
  )
}

export function TaskScreen({ route }: { route: TaskRoute }): ReactElement | null {
  useEffect(() => {
    if (route.tab === 'changes') void readAhead(route.taskId)
  }, [route.tab, route.taskId])
  const card = useCard(route.taskId, withoutDoing)
  const { data: detail, error } = useRead('task.get', { taskId: route.taskId })
  // A night that coordinates has no conversation or work of its own. Its controls are on its own screen.
  const night = card?.kind === 'autopilot' && card.facts.role === 'coordinator' && card
  useEffect(() => {
    if (night) openNight(night)
  }, [night])
  if (night) return null
  if (error) {
    return (
      <Empty icon={FileQuestion} title="This task cannot be shown">
        <p>{error.message}</p>
        <Button onClick={() => leaveTask(route.projectId)}>Go back</Button>
      </Empty>
    )
  }
  return card && detail ? <OpenTask key={card.id} card={card} detail={detail} route={route} /> : null
}
