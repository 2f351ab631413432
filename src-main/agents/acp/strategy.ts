import { randomUUID } from 'node:crypto'
import { readFile } from 'node:fs/promises'
import { z } from 'zod'
import type { Permission, TurnEnd } from '#shared/agent.ts'
import { isToolAfter, SERVER } from '../../mcp/offer.ts'
import { inlineImages, textWithPaths } from '../attachments.ts'
import { elicit } from '../elicitation.ts'
import { type Reply, rpcPeer, UNKNOWN_METHOD } from '../rpc.ts'
import { isReadOnly, type Link, PipedSession, type Protocol } from '../session.ts'
import type { Launch, Strategy } from '../strategy.ts'
import { PLAN_SENT, refusal, toolPermission } from '../translation.ts'
import { handshake } from './handshake.ts'
import { acpTranslator, type PermissionRequest } from './translate.ts'

const Cancellation = z.object({ requestId: z.union([z.string(), z.number()]) })
const GEMINI_PLAN_FILE = /[\\/]\.gemini[\\/]tmp([\\/][\w-]+){1,2}[\\/]plans[\\/][\w-]+\.md$/

function isPlanFile(permission: Permission, { access, cwd }: Launch): boolean {
  if (access !== 'plan' || permission.kind !== 'edit') return false
  return permission.paths.every((path) => GEMINI_PLAN_FILE.test(path) && !path.startsWith(cwd))
}

function connect(launch: Launch, link: Link): Protocol {
  const translator = acpTranslator(launch.cwd, launch.priorCostUsd, randomUUID())
  const peer = rpcPeer(link, { notified, asked })
  const ready = handshake(peer, launch)
  /** The session that a prompt is running in. Updates at any other time replay its history. */
  let prompted: string | undefined
  let confirmed = false
  let turn = { planned: false, refusals: [] as string[], signal: AbortSignal.abort() }

  function confirm(): void {
    if (prompted && !confirmed) link.report([{ type: 'conversation', id: prompted }])
    confirmed = true
  }

  function cancel(): void {
    if (prompted) peer.notify('session/cancel', { sessionId: prompted })
  }

  function notified(method: string, params: unknown): void {
    const cancelled = method === '$/cancel_request' && Cancellation.safeParse(params).data
    if (cancelled) return link.withdraw(cancelled.requestId)
    if (method !== 'session/update' || !prompted) return
    const readings = translator.update(params)
    if (readings.length > 0) confirm()
    link.report(readings)
  }

  /** Resolves to the option to answer with, if any. */
  async function decide(request: PermissionRequest, id: string | number): Promise<string | undefined> {
    const { permission, plan, call, folder, allow, reject } = request
    if (plan && launch.access === 'plan') {
      const markdown = 'file' in plan ? await readFile(plan.file, 'utf8').catch(() => '') : plan.markdown
      if (!markdown) return reject
      link.report([{ type: 'plan', markdown }])
      turn.planned = true
      cancel()
      return undefined
    }
    if (folder === launch.attachmentFolder || isPlanFile(permission, launch)) return allow
    const verdict = await link.permit(permission, id, call)
    if (!verdict) return undefined
    if (verdict.allow) return allow
    // The last message of a planner or a reviewer is its result, so no prompt may follow it.
    if (!isReadOnly(launch)) turn.refusals.push(refusal(permission, verdict.reason))
    return reject
  }

  async function asked(method: string, params: unknown, id: string | number): Promise<Reply> {
    if (method === 'elicitation/create') return { result: await elicit(link, method, params, id) }
    if (method === 'session/request_permission') {
      const request = translator.request(params)
      confirm()
      link.report(request.readings)
      const optionId = await decide(request, id)
      return { result: { outcome: optionId ? { outcome: 'selected', optionId } : { outcome: 'cancelled' } } }
    }
    // OpenCode tries the client's file system although none is offered, and does without it.
    if (!/^(fs|terminal)\//.test(method)) await link.permit(toolPermission(method, params), id)
    return UNKNOWN_METHOD
  }

  async function send(sessionId: string, prompt: object[]): Promise<TurnEnd> {
    if (turn.signal.aborted) return { outcome: 'interrupted' }
    prompted = sessionId
    const { usage, end } = translator.finish(await peer.request('session/prompt', { sessionId, prompt }))
    if (end.outcome === 'completed') confirm()
    prompted = undefined
    link.report(usage)
    return end
  }

  return {
    // As Gemini CLI, OpenCode and the adapters of other agents name them.
    isForgeTool: isToolAfter(`mcp_${SERVER}_`, `${SERVER}_`, `mcp__${SERVER}__`),
    receive: (message) => peer.receive(message),
    async run(prompt, signal) {
      turn = { planned: false, refusals: [], signal }
      const session = await ready
      if ('outcome' in session) return session
      signal.addEventListener('abort', cancel)
      const images = session.images ? await inlineImages(prompt) : []
      const say = (text: string, more: object[] = []): Promise<TurnEnd> =>
        send(session.sessionId, [{ type: 'text', text }, ...more])
      const end = await say(
        textWithPaths(prompt),
        images.map((image) => ({ type: 'image', ...image })),
      )
      // An answer to a permission request cannot carry words, so they follow as one more prompt.
      if (turn.planned) return say(PLAN_SENT).then(() => ({ outcome: 'completed' }))
      return end.outcome === 'completed' && turn.refusals.length > 0 ? say(turn.refusals.join('\n')) : end
    },
  }
}

export const acp: Strategy = {
  open(launch, host) {
    const args = launch.args.map((arg) => arg.replace('{attachmentFolder}', () => launch.attachmentFolder))
    return new PipedSession({ ...launch, args }, host, (link) => connect(launch, link))
  },
}
