import getPort from 'get-port'
import { partsOf } from '#shared/commands.ts'
import { Problem } from '#shared/problem.ts'
import { findProgram } from '../agents/program.ts'
import { placeOf } from '../environments/worktrees.ts'
import type { Handlers } from '../handlers.ts'
import { loginEnvironment, userShell } from '../processes/environment.ts'
import { Terminal } from '../processes/terminal.ts'
import { appSettings } from '../projects/settings.ts'
import { startScript } from './script.ts'
import { attach, detach, drawn, findTerminal, showTerminal, taskTerminal } from './terminals.ts'

const EDITORS = ['code', 'cursor', 'zed', 'codium', 'windsurf', 'subl', 'idea']

/** The terminals that are starting, so that a double click opens one. */
const opening = new Map<string, Promise<void>>()

async function open(taskId: number, kind: 'shell' | 'app'): Promise<void> {
  const key = taskTerminal(taskId, kind)
  if (findTerminal(key)?.running) return
  const { project, cwd } = placeOf(taskId)
  if (kind === 'shell') {
    const shell = await Terminal.start({ command: userShell(), args: [], cwd, env: await loginEnvironment() })
    return showTerminal(key, shell, { taskId, kind, url: null })
  }
  const { devCommand } = project.settings
  if (!devCommand) throw new Problem("This project has no dev command. Set one in the project's settings.")
  const port = await getPort({ host: '127.0.0.1' })
  const app = await startScript(devCommand, cwd, { PORT: String(port) })
  showTerminal(key, app, { taskId, kind, url: `http://localhost:${port}` })
}

export const terminalHandlers: Handlers<
  `terminal.${'open' | 'attach' | 'detach' | 'drawn' | 'write' | 'resize' | 'stop'}` | 'task.openInEditor'
> = {
  async 'terminal.open'({ taskId, kind }) {
    const key = taskTerminal(taskId, kind)
    if (!opening.has(key))
      opening.set(
        key,
        open(taskId, kind).finally(() => opening.delete(key)),
      )
    await opening.get(key)
    return key
  },
  'terminal.attach': ({ key }) => attach(key),
  'terminal.detach': ({ key }) => detach(key),
  'terminal.drawn': ({ key, chars }) => drawn(key, chars),
  'terminal.write': ({ key, text }) => findTerminal(key)?.write(text),
  'terminal.resize': ({ key, columns, rows }) => findTerminal(key)?.resize(columns, rows),
  'terminal.stop': ({ key }) => findTerminal(key)?.stop(),

  async 'task.openInEditor'({ taskId }) {
    const { cwd } = placeOf(taskId)
    const env = await loginEnvironment()
    const { editorCommand } = appSettings()
    // The setting is a path, which may hold spaces, or a program with arguments.
    const choices = editorCommand
      ? [[editorCommand], partsOf(editorCommand)?.[0]?.words ?? []]
      : EDITORS.map((name) => [name])
    for (const [name = '', ...args] of choices) {
      const program = await findProgram(name, env)
      if (!program) continue
      // The editor is the person's own: it is no part of a Family, and outlives Forge.
      const options = {
        env,
        extendEnv: false,
        detached: true,
        cleanup: false,
        stdio: 'ignore',
        reject: false,
      } as const
      const { execa } = await import('execa')
      return void execa(program, [...args, cwd], options)
    }
    throw new Problem(
      `${editorCommand || 'An editor'} was not found on your PATH. Name your editor's command in Settings.`,
    )
  },
}
