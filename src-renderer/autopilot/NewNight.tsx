import { Bot, ListChecks, Moon } from 'lucide-react'
import { type ReactElement, useEffect, useRef } from 'react'
import { MAX_NIGHT_ITEMS, VARIABLE_NAME, type NightRole, type NightSettings } from '#shared/autopilot.ts'
import type { Result } from '#shared/contract/index.ts'
import { counted } from '#shared/format.ts'
import type { AgentChoice, Project } from '#shared/project.ts'
import { navigate } from '../app/route.ts'
import { useStructuredAgents } from '../data/agents.ts'
import { act, call, useRead } from '../data/client.ts'
import { usePending } from '../data/usePending.ts'
import { Button } from '../ui/Button.tsx'
import { filledLines, ignoreEnter } from '../ui/fields.tsx'
import { Empty } from '../ui/layout.tsx'
import { useShortcut } from '../ui/shortcuts.tsx'
import { type Draft, useNightDraft } from './draft.ts'
import { NightFields } from './NightFields.tsx'
import { Picker, type Picks } from './Picker.tsx'
import { forgetPreflight, PreflightList, runPreflight, usePreflight } from './Preflight.tsx'

interface FormProps {
  project: Project
  choices: Result<'autopilot.choices'>
  agents: AgentChoice[]
  usual: AgentChoice
}

/** The form refuses an empty box before any of this is sent. */
function settingsOf(draft: Draft, { agents, usual }: FormProps): NightSettings {
  const role = (name: NightRole): NightSettings['roles'][NightRole] => {
    const chosen = draft.roles[name]
    return chosen && agents.some(({ id }) => id === chosen.instanceId)
      ? chosen
      : { instanceId: usual.id, model: '' }
  }
  return {
    roles: { implementer: role('implementer'), tester: role('tester'), reviewer: role('reviewer') },
    parallel: Number(draft.parallel),
    limitUsd: Number(draft.limitUsd),
    limitTokens: Math.round(Number(draft.limitMillions) * 1e6),
    limitMinutes: Math.round(Number(draft.limitHours) * 60),
    allowMerge: draft.allowMerge,
    variables: filledLines(draft.variables),
    commands: filledLines(draft.commands),
  }
}

function stillThere(ids: number[], choices: { id: number }[]): number[] {
  return [...new Set(ids).intersection(new Set(choices.map(({ id }) => id)))]
}

function pickAdvice({ featureIds, taskIds }: Picks): string | undefined {
  const count = featureIds.length + taskIds.length
  if (count === 0) return 'Pick what to build from the list.'
  return count > MAX_NIGHT_ITEMS
    ? `You picked ${count}. A night takes ${MAX_NIGHT_ITEMS} at most.`
    : undefined
}

function variableAdvice({ variables }: NightSettings): string | undefined {
  const place = variables.findIndex((name) => !VARIABLE_NAME.test(name))
  return place < 0 ? undefined : `Give only the name of variable ${place + 1}, such as DATABASE_URL.`
}

function Form(props: FormProps): ReactElement {
  const { project, choices, agents } = props
  const projectId = project.id
  const { draft, edit } = useNightDraft(projectId)
  const settings = settingsOf(draft, props)
  const picks = {
    featureIds: stillThere(draft.featureIds, choices.features),
    taskIds: stillThere(draft.taskIds, choices.tasks),
  }
  const input = { projectId, settings, ...picks }
  const subject = JSON.stringify([settings, projectId, project.baseBranch, project.settings])

  const running = usePreflight(({ last }) => last?.running ?? false)
  const preflight = usePreflight(({ last }) => (last?.projectId === projectId ? last : undefined))
  const failures = preflight?.results.filter(({ failure }) => failure !== null).length ?? 0
  const isCurrent = preflight?.subject === subject && !running && preflight.results.length > 0
  const isCleared = isCurrent && failures === 0
  const unfit = pickAdvice(picks) ?? variableAdvice(settings)
  const advice = (): string => {
    if (running) return 'Trying all that the night depends on…'
    if (unfit) return unfit
    if (isCleared)
      return `Ready to build ${picks.featureIds.length + picks.taskIds.length}. Leave Forge running.`
    if (isCurrent) return `Mend ${counted(failures, 'failure')}, then run it again.`
    return preflight?.results.length
      ? 'Settings have changed since.'
      : 'The night can start once this passes.'
  }

  const [starting, attempt] = usePending()
  const start = async (): Promise<void> => {
    const taskId = await call('autopilot.start', input).finally(forgetPreflight)
    navigate({ screen: 'autopilot', projectId, night: taskId })
  }
  const form = useRef<HTMLFormElement>(null)
  const findings = useRef<HTMLDivElement>(null)
  const isBarred = running || starting || unfit !== undefined
  useShortcut('Mod+Enter', () => form.current?.requestSubmit(), !isBarred)
  const found = preflight?.results.length
  useEffect(() => {
    if (found !== undefined) findings.current?.scrollIntoView()
  }, [found])

  return (
    <div className="flex min-h-0 flex-1">
      <Picker choices={choices} picks={picks} edit={edit} />
      <form
        ref={form}
        aria-label="New night"
        className="flex min-w-0 flex-1 flex-col bg-surface"
        onKeyDown={(event) => !event.ctrlKey && !event.metaKey && ignoreEnter(event)}
        onSubmit={(event) => {
          event.preventDefault()
          if (isCleared) attempt(start)
          else void runPreflight(input, subject)
        }}
      >
        <div className="min-h-0 flex-1 overflow-y-auto">
          <div className="mx-auto flex max-w-2xl flex-col gap-5 px-6 py-5">
            <div>
              <h2 className="text-xl font-semibold">A new night</h2>
              <p className="mt-1 text-muted">
                Each feature is built, checked by Forge, tested and reviewed. After three failed tries it is
                set aside for you, and the night goes on.
              </p>
            </div>
            <NightFields {...{ project, agents, draft, edit }} roles={settings.roles} />
            {preflight && (
              <div ref={findings} className="scroll-mt-4">
                <PreflightList {...preflight} />
              </div>
            )}
          </div>
        </div>
        <footer className="flex items-center gap-2 border-t px-6 py-3">
          <p role="status" className="flex-1 text-muted">
            {advice()}
          </p>
          {running && (
            <Button look="quiet" onClick={() => act('autopilot.cancelPreflight', {})}>
              Cancel
            </Button>
          )}
          <Button
            type="submit"
            look="primary"
            size="large"
            icon={isCleared ? Moon : ListChecks}
            keys="Mod+Enter"
            disabled={isBarred}
          >
            {isCleared ? 'Start the night' : 'Run the pre-flight'}
          </Button>
        </footer>
      </form>
    </div>
  )
}

export function NewNight({ project }: { project: Project }): ReactElement | null {
  const projectId = project.id
  const choices = useRead('autopilot.choices', { projectId }, { throwOnError: true }).data
  const agents = useStructuredAgents()
  if (!choices || !agents) return null
  if (choices.features.length + choices.tasks.length === 0) {
    return (
      <Empty icon={Moon} title="Nothing to build tonight">
        <p>
          Autopilot builds planned features and the tasks in To do while you are away. Plan a feature or add a
          task, then come back.
        </p>
        <div className="mt-2 flex gap-2">
          <Button onClick={() => navigate({ screen: 'features', projectId })}>Go to Features</Button>
          <Button onClick={() => navigate({ screen: 'board', projectId })}>Go to the board</Button>
        </div>
      </Empty>
    )
  }
  const usual =
    agents.find(({ id }) => id === project.settings.instanceId) ??
    agents.find(({ driver }) => driver !== 'sample') ??
    agents[0]
  if (usual) return <Form {...{ project, choices, agents, usual }} />
  return (
    <Empty icon={Bot} title="No agent can work unattended">
      <p>A night needs an agent such as Claude Code or Codex. One that runs in a terminal needs a person.</p>
      <Button onClick={() => navigate({ screen: 'settings' })}>Add an agent</Button>
    </Empty>
  )
}
