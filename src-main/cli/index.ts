import { resolve } from 'node:path'
import { Command, Option } from 'commander'
import { messageOf, Problem } from '#shared/problem.ts'
import manifest from '../../package.json' with { type: 'json' }
import { bridge } from '../mcp/bridge.ts'
import { caller, credential, quitApp } from './client.ts'
import { addLifecycleCommands } from './lifecycle.ts'
import { plain, print } from './output.ts'
import { addTaskCommands } from './tasks.ts'
import { addTransferCommands } from './transfer.ts'

/** Runs the `forge` command. `appCommand` gives the program and arguments that start the app. */
export async function main(args: string[], appCommand: () => string[]): Promise<void> {
  // A reader such as `head` may leave early, which is no failure.
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code === 'EPIPE') process.exit()
    throw error
  })
  const call = caller(appCommand)
  const program = new Command('forge')
    .description('Direct coding agents from a script. Approving and answering happen in the window.')
    .version(manifest.version)
    .option('--project <path>', 'act on the project that holds this folder', '.')
    .option('--json', 'print JSON')
    .configureHelp({ showGlobalOptions: true })
  const folder = (): string => resolve(program.opts<{ project: string }>().project)

  program
    .command('open')
    .description('show the window, on the current repository if there is one (the default)')
    .action(async () => {
      await call('desktop.open', { folder: folder() })
      print(program, { running: true }, '')
    })
  program
    .command('project')
    .description('add a project')
    .command('add <path>')
    .description('add a git repository, and trust it to run its hooks and agent settings')
    .action(async (path: string) => {
      const project = await call('project.register', { path: resolve(path) })
      print(
        program,
        project,
        `${project.name} is a project: ${project.path}, landing on ${project.baseBranch}`,
      )
    })
  let found: Promise<{ id: number }> | undefined
  const projectId = async (): Promise<number> => {
    found ??= call('project.find', { path: folder() })
    return (await found).id
  }
  addTaskCommands(program, call, projectId)
  addLifecycleCommands(program, call, projectId)
  addTransferCommands(program, call, projectId)
  program
    .command('mcp')
    .description("serve the project's features, workflows and memories to an MCP client, on stdio")
    .addOption(new Option('--run').hideHelp())
    .action(async ({ run }: { run?: boolean }) => {
      // As an outside client, a Run's edits would apply without a review.
      if (run && !credential) throw new Problem("The agent withheld the Run's credential from its server.")
      await bridge(call, credential ? null : await projectId())
    })
  program
    .command('quit')
    .description('stop the agents and quit the app')
    .action(async () => {
      await quitApp()
      print(program, { running: false }, '')
    })

  try {
    await program.parseAsync(args.length > 0 ? args : ['open'], { from: 'user' })
  } catch (error) {
    console.error(`error: ${plain(messageOf(error))}`)
    process.exitCode = 1
  }
}
