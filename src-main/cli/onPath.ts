import { mkdir, realpath, symlink } from 'node:fs/promises'
import { homedir } from 'node:os'
import { basename, dirname, join } from 'node:path'
import { messageOf } from '#shared/problem.ts'
import { findProgram } from '../agents/program.ts'
import type { Handlers } from '../handlers.ts'
import { loginEnvironment, userShell } from '../processes/environment.ts'
import { dataFolder } from '../workspace.ts'
import { quoted } from './launcher.ts'

/** The line that puts a folder first on PATH in every new terminal. */
function pathLine(folder: string): string {
  if (process.platform === 'win32') {
    const value = `'${folder.replaceAll("'", "''")};' + [Environment]::GetEnvironmentVariable('Path', 'User')`
    return `[Environment]::SetEnvironmentVariable('Path', ${value}, 'User')`
  }
  const shell = basename(userShell())
  if (shell === 'fish') return `fish_add_path ${quoted(folder)}`
  const profile = { zsh: '.zshrc', bash: process.platform === 'darwin' ? '.bash_profile' : '.bashrc' }[shell]
  return `echo ${quoted(`export PATH="${folder}:$PATH"`)} >> ~/${profile ?? '.profile'}`
}

/** Where the login shell finds `forge`, if that is this one: the launcher, or npm's link to the package. */
async function ownCommand({ refresh = false } = {}): Promise<string | null> {
  const found = await findProgram('forge', await loginEnvironment({ refresh }))
  if (!found) return null
  const target = await realpath(found)
  const isOwn = dirname(target) === (await realpath(dataFolder('bin'))) || basename(target) === 'forge.mjs'
  return isOwn ? found : null
}

/** Links the launcher into the user's own folder of programs, replacing nothing. Gives what is left to do. */
async function putOnPath(): Promise<string | null> {
  if (await ownCommand({ refresh: true })) return null
  if (process.platform === 'win32') {
    return `Run this in PowerShell, then open a new terminal: \`${pathLine(dataFolder('bin'))}\``
  }
  const remedy = (folder: string): string => `Run this, then open a new terminal: \`${pathLine(folder)}\``
  const [script, link] = [dataFolder('bin', 'forge'), join(homedir(), '.local', 'bin', 'forge')]
  try {
    await mkdir(dirname(link), { recursive: true })
    if ((await realpath(link).catch(() => null)) !== (await realpath(script))) await symlink(script, link)
  } catch (error) {
    const cause = (error as NodeJS.ErrnoException).code === 'EEXIST' ? 'the name is taken' : messageOf(error)
    return `Forge could not make ${link}: ${cause}. ${remedy(dirname(script))}`
  }
  // Debian's and Ubuntu's profiles add the folder once it exists.
  if (await ownCommand({ refresh: true })) return null
  return `Forge made ${link}, but your shell does not find it first. ${remedy(dirname(link))}`
}

export const commandHandlers: Handlers<'command.find' | 'command.putOnPath'> = {
  'command.find': () => ownCommand(),
  'command.putOnPath': putOnPath,
}
