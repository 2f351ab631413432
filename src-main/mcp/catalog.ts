import { NIGHT_TOOLS } from '../autopilot/handlers.ts'
import { ITERATION_TOOLS } from '../iterations/tools.ts'
import { SKILL_PROMPTS } from '../skills/prompts.ts'
import { submitDesign } from '../skills/skills.ts'
import { TASK_TOOLS } from './taskTools.ts'
import type { McpPrompt, Tool } from './tool.ts'
import { TREE_TOOLS } from './treeTools.ts'

export const TOOLS: Tool[] = [...TREE_TOOLS, ...TASK_TOOLS, ...ITERATION_TOOLS, ...NIGHT_TOOLS, submitDesign]

export const PROMPTS: McpPrompt[] = SKILL_PROMPTS
