import { paragraphs } from '#shared/documents.ts'
import type { McpPrompt } from '../mcp/tool.ts'

export const BOOTSTRAP = `Map this codebase into the feature tree. Change no file.

1. Search the tree first, and add only what it lacks.
2. Find the modules, then the features in each: small units that a user or another feature relies on. Add each with \`add_feature\`: an id such as \`AUTH.login\` (\`INFRA.*\` for shared code), a description in a user's words, technical notes for a developer, its files and main symbols, the features that it uses, status \`active\`, and a confidence of HIGH, MEDIUM or LOW.
3. Trace the journeys from the entry points. Add each with \`add_workflow\`: its purpose, its steps, the features that it depends on, and a confidence.

Describe only what you have read in the code. End with what you were unsure of.`

export const BRAINSTORM = `Help the person think an idea through. Change no file. Go through four stages in order, and name the stage at the top of each message. Ask one or two questions at a time, then end your turn and wait.

1. Discovery: who has the problem, and what do they do today?
2. Product: what is the least that solves it, what is left out, and which assumption could sink it?
3. Design: how does it fit the code and the features that exist? Search the tree, and weigh at least two approaches.
4. Specification: agree on features and workflows.

When the person agrees, add each as planned with \`add_feature\` and \`add_workflow\`, and bring the \`context\`, \`scope\` and \`decisions\` memories up to date with \`write_memory\`.`

export const HANDOFF = `Hand this work over to a fresh conversation, which will know nothing of this one. Do no more of the work itself.

1. With \`write_memory\`, write the \`handoff\` memory: what is done, what remains, the decisions taken and why, and the pitfalls.
2. With \`update_feature\`, set \`being_modified\` on each feature that is half changed, with an \`important_message\` if one is needed.

Then end your turn.`

/** The same skills for an outside client, which has git and a person of its own. */
export const SKILL_PROMPTS: McpPrompt[] = [
  {
    name: 'bootstrap',
    description: 'Propose features and workflows from the code',
    text: () => paragraphs(BOOTSTRAP, 'Show the person your list, and add what they accept.'),
  },
  {
    name: 'brainstorm',
    description: 'Design something through Discovery, Product, Design and Specification',
    arguments: [{ name: 'idea' }],
    text: ({ idea }) =>
      paragraphs(
        BRAINSTORM,
        'Last, keep the design document as a memory named `design-<topic>`.',
        idea && `The idea: ${idea}`,
      ),
  },
  {
    name: 'handoff',
    description: 'Save the state of the work for a fresh conversation',
    text: () => HANDOFF,
  },
  {
    name: 'commit',
    description: 'Commit, and record the commit on its features',
    text: () =>
      'Commit the work in the style of this repository. Find the features that it touches with `search_features`, and read each with `get_feature`. Then call `update_feature` with its whole lists of `commit_ids`, `files` and `code_symbols`, yours added, and with status `active` if it now works.',
  },
  {
    name: 'execute-plan',
    description: 'Work through a plan, with a commit for each task',
    arguments: [{ name: 'plan', description: 'The plan, or the path of its file', required: true }],
    text: ({ plan }) =>
      paragraphs(
        'Work through this plan one task at a time. For each: search the tree, build it, run real tests, commit, record the commit, files and symbols with `update_feature`, and report. If a task is blocked, stop and say why.',
        plan,
      ),
  },
]
