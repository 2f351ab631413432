import { mkdirSync } from 'node:fs'
import type { ZodError } from 'zod'
import type { Change } from '#shared/change.ts'
import {
  contract,
  type DesktopMethod,
  type Input,
  type MethodName,
  type Reply,
  type Result,
} from '#shared/contract/index.ts'
import { messageOf, Problem } from '#shared/problem.ts'
import { agentHandlers } from './agents/handlers.ts'
import { addUsualInstances, findInstalled } from './agents/instances.ts'
import { endAllRuns } from './agents/run.ts'
import { recoverRuns, startTurn, stopForExit } from './agents/supervisor.ts'
import { examine, walkWorkflow } from './autopilot/examine.ts'
import { autopilotHandlers } from './autopilot/handlers.ts'
import { nightBehaviour, stopWatchingNights, watchNights } from './autopilot/night.ts'
import { writeLauncher } from './cli/launcher.ts'
import { commandHandlers } from './cli/onPath.ts'
import { serve } from './cli/server.ts'
import { decisionHandlers, raiseFailedOperation } from './decisions/answer.ts'
import { diagnosticsHandlers } from './diagnostics/handlers.ts'
import { distrustOldRecords } from './diagnostics/restored.ts'
import { cleanUp, expire, expireOldRecords, keepTidy } from './environments/cleanup.ts'
import { mendGit } from './environments/mend.ts'
import { prepare } from './environments/prepare.ts'
import { restoreCheckpoint } from './environments/restore.ts'
import { keepSpare } from './environments/spare.ts'
import { storageHandlers } from './environments/storage.ts'
import { pushFix } from './github/fixes.ts'
import { githubHandlers } from './github/handlers.ts'
import { lookAtRemote } from './github/look.ts'
import { landByRoute } from './github/publish.ts'
import { takeIn } from './github/push.ts'
import { startWatching, stopWatching } from './github/watch.ts'
import type { Handlers } from './handlers.ts'
import { insightHandlers } from './insights/insights.ts'
import { iterationBehaviour } from './iterations/behaviour.ts'
import { iterationHandlers } from './iterations/handlers.ts'
import { forecast } from './landing/forecast.ts'
import { stopLooking } from './landing/lookSoon.ts'
import { updateFromTarget } from './landing/update.ts'
import { TOOLS } from './mcp/catalog.ts'
import { clientWith } from './mcp/credentials.ts'
import { actAsRun, mcpHandlers } from './mcp/handlers.ts'
import { offerTools } from './mcp/offer.ts'
import { startOperations, stopOperations } from './operations/queue.ts'
import { planHandlers } from './plans/handlers.ts'
import { endAllFamilies } from './processes/family.ts'
import { projectHandlers } from './projects/handlers.ts'
import { capture } from './reviews/capture.ts'
import { commentHandlers } from './reviews/comments.ts'
import { diffHandlers } from './reviews/diffs.ts'
import { reviewHandlers } from './reviews/handlers.ts'
import { secondOpinion } from './reviews/opinion.ts'
import { bootstrapBehaviour, brainstormBehaviour, skillHandlers } from './skills/skills.ts'
import { keepBackedUp } from './store/backups.ts'
import { reportDamage } from './store/damage.ts'
import { onTouched, subscribe } from './store/feed.ts'
import { persist, waitForDisk, whyUnwritable } from './store/persist.ts'
import { ifRestored } from './store/recovery.ts'
import { closeStore, openStore, transaction } from './store/store.ts'
import { setBehaviours } from './tasks/behaviour.ts'
import { taskHandlers } from './tasks/handlers.ts'
import { stopWaking, wakePaused } from './tasks/pause.ts'
import { refreshTasks } from './tasks/refresh.ts'
import { confineScript } from './tasks/scripts.ts'
import { terminalHandlers } from './terminals/handlers.ts'
import { closeTerminals, detachAll } from './terminals/terminals.ts'
import { transferHandlers } from './transfer/handlers.ts'
import { audit } from './tree/audit.ts'
import { keepExported } from './tree/files/export.ts'
import { treeHandlers } from './tree/handlers.ts'
import { searchHandlers } from './tree/search/handlers.ts'
import { closeSearch, openSearch } from './tree/search/index.ts'
import { recordLanding } from './tree/tasks.ts'
import { recoverChecks, tryOnBase } from './verification/checks.ts'
import { verify } from './verification/verify.ts'
import { dataFolder } from './workspace.ts'

const METHODS: Handlers<Exclude<MethodName, DesktopMethod>> = {
  ...projectHandlers,
  ...agentHandlers,
  ...storageHandlers,
  ...taskHandlers,
  ...decisionHandlers,
  ...planHandlers,
  ...terminalHandlers,
  ...reviewHandlers,
  ...diffHandlers,
  ...commentHandlers,
  ...githubHandlers,
  ...mcpHandlers,
  ...commandHandlers,
  ...treeHandlers,
  ...searchHandlers,
  ...transferHandlers,
  ...insightHandlers,
  ...skillHandlers,
  ...iterationHandlers,
  ...autopilotHandlers,
  ...diagnosticsHandlers,
}

const OPERATIONS = {
  prepare,
  run: startTurn,
  capture,
  verify,
  update: updateFromTarget,
  restore: restoreCheckpoint,
  land: landByRoute,
  push: pushFix,
  pull: takeIn,
  cleanup: cleanUp,
  opinion: secondOpinion,
  examine,
  walk: walkWorkflow,
  spare: keepSpare,
  trial: tryOnBase,
  forecast,
  expire,
  record: recordLanding,
  audit,
  export: keepExported,
}

const BEHAVIOURS = {
  iteration: iterationBehaviour,
  autopilot: nightBehaviour,
  bootstrap: bootstrapBehaviour,
  brainstorm: brainstormBehaviour,
}

interface Origin {
  caller: 'window' | 'script'
  /** Aborted when the caller goes away. */
  signal?: AbortSignal
  /** A script inside a Run acts as that Run. */
  credential?: string
}

/** All of Forge but its desktop. */
export interface Forge {
  /** The one path of every action, whoever asks. It never rejects. */
  call(method: string, input: unknown, from: Origin): Promise<Reply>
  /** The same for the main process's own use, typed. */
  read<M extends MethodName>(method: M, input: Input<M>): Promise<Result<M>>
  /** Resolves once scripts and MCP clients can connect. */
  listening: Promise<unknown>
  subscribe(listener: (changes: Change[]) => void): () => void
  /** The window has closed, reloaded or crashed, so it draws no terminal any more. */
  detachWindow(): void
  close(): Promise<void>
}

function explain({ issues }: ZodError): string {
  return issues
    .slice(0, 3)
    .map(({ path, message }) => [path.join('.'), message].filter(Boolean).join(': '))
    .join('\n')
}

/** Opens the Workspace, puts right what the last launch left, and starts work. */
export function openForge(desktop: Handlers<DesktopMethod>): Forge {
  const handlers = { ...METHODS, ...desktop } as Record<
    MethodName,
    (input: unknown, signal: AbortSignal) => unknown
  >
  mkdirSync(dataFolder(), { recursive: true, mode: 0o700 })
  openStore(dataFolder('forge.db'))
  waitForDisk(true)
  onTouched(refreshTasks)
  setBehaviours(BEHAVIOURS)
  offerTools(TOOLS)
  writeLauncher()
  openSearch()
  transaction(() => {
    addUsualInstances()
    ifRestored(distrustOldRecords)
    recoverRuns()
    recoverChecks()
    expireOldRecords()
    wakePaused()
    watchNights()
  })
  startWatching(lookAtRemote)
  const stopBackingUp = keepBackedUp()
  const stopTidying = keepTidy()
  // Nothing new may start in a worktree until what the last launch left running there has ended.
  const started = Promise.all([
    endAllFamilies().then(() =>
      startOperations({ handlers: OPERATIONS, mend: mendGit, onFailure: raiseFailedOperation }),
    ),
    findInstalled(),
  ])

  async function dispatch(name: string, input: unknown, from: Origin): Promise<unknown> {
    const { caller, signal = new AbortController().signal, credential } = from
    if (!Object.hasOwn(contract, name)) throw new Problem(`Forge has no method called ${name}.`)
    const method = contract[name as MethodName]
    if (caller === 'script' && !method.scriptable)
      throw new Problem(`${name} can only be done in the Forge window.`)
    const parsed = method.input.safeParse(input)
    if (!parsed.success) throw new Problem(explain(parsed.error))
    const usual = (): unknown => {
      if (caller === 'script') confineScript(name as MethodName, parsed.data)
      const result = handlers[name as MethodName](parsed.data, signal)
      // If the commit fails, that is the answer, and nobody waits for this one.
      if (result instanceof Promise) result.catch(() => {})
      return result
    }
    if (credential === undefined) return transaction(usual)
    return transaction(() => actAsRun(clientWith(credential), name as MethodName, parsed.data, usual))
  }

  const call: Forge['call'] = (method, input, from) =>
    dispatch(method, input, from).then(
      (value) => ({ ok: true, value }),
      (error: unknown) => {
        if (!(error instanceof Problem)) console.error(`${method} failed.`, error)
        return { ok: false, message: reportDamage(error) ?? whyUnwritable(error) ?? messageOf(error) }
      },
    )
  const listening = serve(call)

  return {
    call,
    listening,
    read: (method, input) => dispatch(method, input, { caller: 'window' }) as never,
    subscribe,
    detachWindow: detachAll,
    async close() {
      stopBackingUp()
      await started
      await stopWatching()
      const operations = stopOperations()
      waitForDisk(false)
      await Promise.all([persist(stopForExit), operations, endAllRuns(), closeTerminals()])
      await endAllFamilies()
      stopTidying()
      stopWaking()
      stopWatchingNights()
      stopLooking()
      closeSearch()
      closeStore()
      await listening.then((server) => void server.close(), console.error)
    },
  }
}
