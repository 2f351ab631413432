import { join } from 'node:path'

/** The input of `agent.save` for the agent of agent.mjs. */
export const scriptedAgent = (turnMs: number) => ({
  driver: 'acp',
  name: 'Scripted',
  command: 'node',
  args: [join(import.meta.dirname, 'agent.mjs'), String(turnMs)],
  model: '',
  accountFolder: '',
  variables: {},
  unrestricted: false,
})
