import type { MethodName, Parsed } from '#shared/contract/index.ts'
import { Problem } from '#shared/problem.ts'
import { launcherLine } from '../cli/launcher.ts'
import type { Handlers } from '../handlers.ts'
import { get } from '../store/rows.ts'
import { committed } from '../tasks/card.ts'
import { summaryOf } from '../tasks/summary.ts'
import type { Client } from './credentials.ts'
import { proposeTask } from './followUps.ts'
import { mayWrite } from './tool.ts'

async function answer(client: Client, message: string): Promise<object | null> {
  return (await import('./server.ts')).answer(client, message)
}

export const mcpHandlers: Handlers<'mcp.message' | 'mcp.command'> = {
  'mcp.message': ({ projectId, message }) =>
    answer({ caller: { projectId: get('projects', projectId).id, taskId: null, role: null } }, message),
  'mcp.command': () => launcherLine('mcp'),
}

/** What a call of `forge` does inside a Run. `usual` is what it does anywhere else. */
export function actAsRun(client: Client, method: MethodName, input: unknown, usual: () => unknown): unknown {
  const { caller } = client
  const confine = (projectId: number): void => {
    if (projectId !== caller.projectId) throw new Problem('A Run can reach only its own project.')
  }
  switch (method) {
    case 'mcp.message':
      return answer(client, (input as Parsed<typeof method>).message)
    case 'project.find':
      return Promise.resolve(usual() as { id: number }).then((project) => {
        confine(project.id)
        return { id: project.id }
      })
    case 'task.list':
    case 'task.show':
      confine((input as Parsed<typeof method>).projectId)
      return usual()
    case 'task.activity':
    case 'task.diff':
    case 'task.wait':
      confine(get('tasks', (input as Parsed<typeof method>).taskId).projectId)
      return usual()
    case 'task.add': {
      const { projectId, title, goal, criteria, after } = input as Parsed<typeof method>
      confine(projectId)
      if (!mayWrite(caller)) throw new Problem('A reviewer can only read.')
      return committed(proposeTask(caller, { title, goal, criteria, after }).id).then(summaryOf)
    }
    default:
      throw new Problem(
        'Inside a Run, forge can only read tasks and propose new ones. Ask the person to do this.',
      )
  }
}
