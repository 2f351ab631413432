import { randomUUID } from 'node:crypto'
import { dirname, join } from 'node:path'
import { z } from 'zod'
import type { Permission, TurnEnd } from '#shared/agent.ts'
import { credentialIn, isToolAfter } from '../../mcp/offer.ts'
import { inlineImages, textWithPaths } from '../attachments.ts'
import { option } from '../preset.ts'
import { type Link, PipedSession, type Protocol } from '../session.ts'
import type { Launch, Strategy } from '../strategy.ts'
import { maybe, PLAN_SENT } from '../translation.ts'
import { accountFolderOf } from './permissions.ts'
import { serverArguments, TOOL_PREFIX } from './preset.ts'
import { wishOf } from './tools.ts'
import { claudeTranslator } from './translate.ts'

const STREAM_JSON = [
  '--print',
  '--verbose',
  '--input-format=stream-json',
  '--output-format=stream-json',
  '--include-partial-messages',
  '--permission-prompt-tool=stdio',
]

const WITHDRAWN = { behavior: 'deny', message: 'The request was withdrawn.' }

const Request = z.looseObject({
  subtype: z.string().catch('unknown'),
  tool_name: maybe(z.string()),
  tool_use_id: maybe(z.string()),
  input: maybe(z.record(z.string(), z.unknown())),
})

const Control = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('control_request'),
    request_id: z.string(),
    request: Request.catch({ subtype: 'unknown' }),
  }),
  z.object({ type: z.literal('control_cancel_request'), request_id: z.string() }),
])

function isPlanFile(permission: Permission, { access, cwd, env }: Launch): boolean {
  if (access !== 'plan' || permission.kind !== 'edit') return false
  const folder = join(accountFolderOf(env, cwd), 'plans')
  return permission.paths.every((path) => dirname(path) === folder && path.endsWith('.md'))
}

function connect(launch: Launch, link: Link): Protocol {
  const translator = claudeTranslator(launch.cwd, launch.priorCostUsd)
  let ended = Promise.withResolvers<TurnEnd>()
  let plans = 0

  async function decide(id: string, request: z.infer<typeof Request>): Promise<object> {
    const { subtype, tool_name = subtype, tool_use_id, input } = request
    const wish = wishOf(launch.cwd, tool_name, input ?? request)
    switch (wish.type) {
      case 'plan': {
        if (!wish.markdown) return { behavior: 'deny', message: 'Write the plan to the plan file first.' }
        // An interrupt replaces the message, so it is kept for a model that will not stop.
        const again = plans++ > 0
        link.report([{ type: 'plan', markdown: wish.markdown }])
        return { behavior: 'deny', message: PLAN_SENT, interrupt: again }
      }
      case 'questions': {
        const given = await link.ask(wish.questions, id)
        if (!given) return WITHDRAWN
        const answers = Object.fromEntries(wish.questions.map(({ text }, index) => [text, given[index]]))
        return { behavior: 'allow', updatedInput: { ...input, answers } }
      }
      case 'permission': {
        const allowed = { behavior: 'allow', updatedInput: input }
        if (isPlanFile(wish.permission, launch)) return allowed
        const verdict = await link.permit(wish.permission, id, tool_use_id)
        if (!verdict) return WITHDRAWN
        return verdict.allow ? allowed : { behavior: 'deny', message: verdict.reason }
      }
    }
  }

  function interrupt(): void {
    link.send({ type: 'control_request', request_id: randomUUID(), request: { subtype: 'interrupt' } })
    // Background work outlives an interrupt, and would start a turn of its own later.
    if (translator.hasBackgroundWork()) link.close()
  }

  return {
    isForgeTool: isToolAfter(TOOL_PREFIX),
    receive(message) {
      const control = Control.safeParse(message).data
      if (!control) {
        for (const reading of translator.read(message)) {
          if (reading.type === 'end') ended.resolve(reading.end)
          else link.report([reading])
        }
        return
      }
      const { request_id } = control
      if (control.type === 'control_cancel_request') return link.withdraw(request_id)
      void decide(request_id, control.request).then((response) =>
        link.send({ type: 'control_response', response: { subtype: 'success', request_id, response } }),
      )
    },
    async run(prompt, signal) {
      const images = (await inlineImages(prompt)).map(({ mimeType, data }) => ({
        type: 'image',
        source: { type: 'base64', media_type: mimeType, data },
      }))
      if (signal.aborted) return { outcome: 'interrupted' }
      signal.addEventListener('abort', interrupt)
      ended = Promise.withResolvers()
      plans = 0
      const content = [...images, { type: 'text', text: textWithPaths(prompt) }]
      link.send({ type: 'user', message: { role: 'user', content } })
      const end = await ended.promise
      return plans > 0 ? { outcome: 'completed' } : end
    },
  }
}

export const claude: Strategy = {
  open(launch, host) {
    const args = [
      ...launch.args,
      ...STREAM_JSON,
      ...(credentialIn(launch.env) ? serverArguments() : []),
      ...option('add-dir', launch.attachmentFolder),
      ...option('model', launch.model),
      ...option('resume', launch.conversation),
    ]
    const env = { ...launch.env, CLAUDE_CODE_EMIT_SESSION_STATE_EVENTS: '1' }
    return new PipedSession({ ...launch, args, env }, host, (link) => connect(launch, link))
  },
}
