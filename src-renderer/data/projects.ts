import type { Project } from '#shared/project.ts'
import { useRead } from './client.ts'

export function useProject(projectId: number): Project | undefined {
  return useRead('overview', {}).data?.projects.find(({ id }) => id === projectId)
}
