import { TASK_TOOLS } from './taskTools.ts'
import type { McpPrompt, Tool } from './tool.ts'

export const TOOLS: Tool[] = [...TASK_TOOLS]

export const PROMPTS: McpPrompt[] = []
