import type { McpServer } from '@agentclientprotocol/sdk'
import { Client } from '@modelcontextprotocol/sdk/client/index.js'
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js'
import { RESULTS } from './feature.ts'
import { SCRIPTED } from './perform.ts'
import type { Turn } from './turn.ts'

/** Hands in the result of the stage whose tool Forge offers. False if it offers none. */
export async function performStage(turn: Turn, [server]: McpServer[], prompt: string): Promise<boolean> {
  if (!server || !('command' in server)) return false
  const env = Object.fromEntries(server.env.map(({ name, value }) => [name, value]))
  const forge = new Client({ name: 'forge-sample-agent', version: '1' })
  await forge.connect(new StdioClientTransport({ command: server.command, args: server.args, env }))
  try {
    const { name = '' } = (await forge.listTools()).tools.find((tool) => tool.name in RESULTS) ?? {}
    const result = RESULTS[name]
    if (!result) return false
    const revised = prompt.includes('Revise the')
    await turn.say(
      revised
        ? 'A script cannot understand your feedback, so I will make the one revision that I know.'
        : `${SCRIPTED} What I hand in was written beforehand.`,
    )
    await turn.read('src/cart.js')
    const { isError, content } = await forge.callTool({ name, arguments: { ...result(revised) } })
    await turn.say(isError ? `Forge refused it: ${JSON.stringify(content)}` : 'I have handed it in.')
    return true
  } finally {
    await forge.close()
  }
}
