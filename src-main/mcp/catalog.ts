import { TASK_TOOLS } from './taskTools.ts'
import type { McpPrompt, Tool } from './tool.ts'
import { TREE_TOOLS } from './treeTools.ts'

export const TOOLS: Tool[] = [...TREE_TOOLS, ...TASK_TOOLS]

export const PROMPTS: McpPrompt[] = []
