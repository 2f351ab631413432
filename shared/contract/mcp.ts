import { z } from 'zod'
import { id, scriptable, takes } from './method.ts'

export const mcpMethods = {
  /** Gives the reply to one JSON-RPC message, if it has one. A Run needs to name no project. */
  'mcp.message': takes({ projectId: id.nullable(), message: z.string() }, scriptable).returns<
    object | null
  >(),
  /** The shell command that starts the MCP server. */
  'mcp.command': takes({}).returns<string>(),
}
