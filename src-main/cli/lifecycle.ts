import { resolve } from 'node:path'
import type { Command } from 'commander'
import type { Night } from '#shared/autopilot.ts'
import { duration, shortId, usageText } from '#shared/format.ts'
import type { Call } from './client.ts'
import { print } from './output.ts'
import { repeated } from './tasks.ts'

function nightSheet({ task, state, stoppedBecause, startedAt, endedAt, spent, items }: Night): string {
  const totals = [state.replace('_', ' '), duration((endedAt ?? Date.now()) - startedAt), usageText(spent)]
  const rows = items.map((item) =>
    `#${String(item.task.number).padEnd(4)} ${item.state.padEnd(13)} ${item.task.title} ${shortId(item.landedCommit ?? '')}`.trimEnd(),
  )
  return [`#${task.number} ${task.title}: ${totals.filter(Boolean).join(' · ')}`, stoppedBecause, ...rows]
    .filter(Boolean)
    .join('\n')
}

export function addLifecycleCommands(program: Command, call: Call, projectId: () => Promise<number>): void {
  program
    .command('feature')
    .description('build a feature')
    .command('new <request>')
    .description('take a feature from a sentence to a merge; every gate asks in the window')
    .option('--fast', 'go straight to one task')
    .option('--after <key>', 'wait until this feature has landed (repeatable)', repeated(String))
    .option('--attach <file>', 'attach a file (repeatable)', repeated(String))
    .option('--agent <name>', 'the agent to use')
    .action(
      async (
        request: string,
        options: { fast?: boolean; after?: string[]; attach?: string[]; agent?: string },
      ) => {
        const { fast, after: waitsFor, attach = [], agent } = options
        const files = attach.map((file) => resolve(file))
        const made = await call('feature.new', {
          projectId: await projectId(),
          request,
          fast,
          waitsFor,
          agent,
          files,
        })
        const similar = made.similar.length > 0 ? `\nSimilar features: ${made.similar.join(', ')}` : ''
        print(program, made, `Started ${made.key} as #${made.number}: ${made.title}${similar}`)
      },
    )

  program
    .command('autopilot')
    .description('follow a night that was started in the window')
    .command('status')
    .description('show the latest night')
    .action(async () => {
      const night = await call('autopilot.report', { projectId: await projectId() })
      print(program, night, night ? nightSheet(night) : 'Autopilot has not run in this project.')
    })
}
