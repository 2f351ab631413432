import type { McpPrompt, Tool } from './tool.ts'

export const TOOLS: Tool[] = []

export const PROMPTS: McpPrompt[] = []
