import { InMemoryTransport } from '@modelcontextprotocol/sdk/inMemory.js'
import { Server } from '@modelcontextprotocol/sdk/server/index.js'
import {
  CallToolRequestSchema,
  type CallToolResult,
  ErrorCode,
  GetPromptRequestSchema,
  isJSONRPCRequest,
  JSONRPCMessageSchema,
  ListPromptsRequestSchema,
  ListToolsRequestSchema,
  McpError,
} from '@modelcontextprotocol/sdk/types.js'
import { AjvJsonSchemaValidator } from '@modelcontextprotocol/sdk/validation/ajv'
import { z } from 'zod'
import { messageOf, Problem } from '#shared/problem.ts'
import manifest from '../../package.json' with { type: 'json' }
import { clip } from '../agents/translation.ts'
import { transaction } from '../store/store.ts'
import { PROMPTS, TOOLS } from './catalog.ts'
import type { Client } from './credentials.ts'
import { SERVER } from './offer.ts'
import type { Tool } from './tool.ts'

/** Shared, as it takes far longer to make than a Server. */
const jsonSchemaValidator = new AjvJsonSchemaValidator()

function named<Item extends { name: string }>(items: Item[], name: string): Item {
  const item = items.find((one) => one.name === name)
  if (!item) throw new McpError(ErrorCode.InvalidParams, `Forge offers you nothing called ${name}.`)
  return item
}

async function callTool(tool: Tool, input: unknown, { caller, witness }: Client): Promise<CallToolResult> {
  try {
    const { run, label } = tool.accept(input, caller)
    const text = await transaction(run)
    witness?.({ kind: 'forge', target: label, state: 'done', output: clip(text) })
    return { content: [{ type: 'text', text }] }
  } catch (error) {
    if (!(error instanceof Problem)) console.error(`The tool ${tool.name} failed.`, error)
    const reason = messageOf(error)
    witness?.({ kind: 'forge', target: `Called ${tool.name}`, state: 'failed', output: clip(reason) })
    return { content: [{ type: 'text', text: JSON.stringify({ ok: false, error: reason }) }], isError: true }
  }
}

function serverFor(client: Client): Server {
  const server = new Server(
    { name: SERVER, version: manifest.version },
    { capabilities: { tools: {}, prompts: {} }, jsonSchemaValidator },
  )
  const tools = TOOLS.filter((tool) => tool.offered(client.caller))
  server.setRequestHandler(ListToolsRequestSchema, () => ({
    tools: tools.map(({ name, description, schema, reads }) => ({
      name,
      description,
      inputSchema: z.toJSONSchema(schema, { io: 'input', target: 'draft-7' }) as { type: 'object' },
      annotations: { readOnlyHint: reads, openWorldHint: false },
    })),
  }))
  server.setRequestHandler(CallToolRequestSchema, ({ params }) =>
    callTool(named(tools, params.name), params.arguments ?? {}, client),
  )
  server.setRequestHandler(ListPromptsRequestSchema, () => ({
    prompts: PROMPTS.map(({ name, description, arguments: args }) => ({
      name,
      description,
      arguments: args,
    })),
  }))
  server.setRequestHandler(GetPromptRequestSchema, ({ params: { name, arguments: args = {} } }) => {
    const prompt = named(PROMPTS, name)
    const missing = prompt.arguments?.find((one) => one.required && !args[one.name])
    if (missing) throw new McpError(ErrorCode.InvalidParams, `${name} needs the argument ${missing.name}.`)
    return { messages: [{ role: 'user', content: { type: 'text', text: prompt.text(args) } }] }
  })
  return server
}

/** The server keeps nothing between messages, so each one is judged by the credential that it came with. */
export async function answer(client: Client, line: string): Promise<object | null> {
  let message
  try {
    message = JSONRPCMessageSchema.parse(JSON.parse(line))
  } catch {
    throw new Problem('The message is not JSON-RPC 2.0.')
  }
  if (!isJSONRPCRequest(message)) return null
  const [near, far] = InMemoryTransport.createLinkedPair()
  const reply = new Promise<object>((resolve) => (near.onmessage = resolve))
  await serverFor(client).connect(far)
  await near.send(message)
  return reply
}
