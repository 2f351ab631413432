import type { AgentChoice } from '#shared/project.ts'
import { useRead } from './client.ts'

/** The installed agents that Forge can direct by itself. One that runs in a terminal needs a person. */
export function useStructuredAgents(): AgentChoice[] | undefined {
  return useRead('agent.list', {}).data?.filter(
    ({ installed, capabilities }) => installed && capabilities.structured,
  )
}
