import { homedir } from 'node:os'
import { resolve } from 'node:path'
import type { Instance } from '#shared/agent.ts'
import { Problem } from '#shared/problem.ts'
import { conceal, SECRET_NAME, SHORTEST_SECRET } from '../diagnostics/redaction.ts'
import { type Environment, loginEnvironment } from '../processes/environment.ts'
import { DRIVERS } from './drivers.ts'
import type { Purpose } from './preset.ts'
import { behindShim, expandHome, findProgram } from './program.ts'
import type { Launch } from './strategy.ts'

const REFERENCE = /^\$([A-Za-z_]\w*)$/

function variablesOf(instance: Instance, login: Environment): Environment {
  const entries = Object.entries(instance.variables).map(([name, value]) => {
    const source = REFERENCE.exec(value)?.[1]
    const resolved = source ? login[source] : value
    if (resolved !== undefined) return [name, resolved]
    throw new Problem(
      `${instance.name} takes ${name} from ${value}, which your login shell does not set. Export it in your shell profile, or change the agent's variables.`,
    )
  })
  const { accountVariable } = DRIVERS[instance.driver]
  if (accountVariable && instance.accountFolder) {
    entries.push([accountVariable, resolve(homedir(), expandHome(instance.accountFolder))])
  }
  return Object.fromEntries(entries)
}

function secretsIn(env: Environment, instance: Instance): string[] {
  return Object.entries(env)
    .filter(([name]) => SECRET_NAME.test(name) || REFERENCE.test(instance.variables[name] ?? ''))
    .map(([, value]) => value)
    .filter((value) => value.length >= SHORTEST_SECRET)
}

/** The program, arguments and variables that start an Instance. */
export async function resolveLaunch(
  instance: Instance,
  purpose: Purpose,
): Promise<Pick<Launch, 'command' | 'args' | 'env' | 'secrets'>> {
  const driver = DRIVERS[instance.driver]
  const login = await loginEnvironment()
  const own = { ...login, ...variablesOf(instance, login) }
  const wanted = instance.driver === 'sample' ? process.execPath : instance.command || driver.command
  const path = await findProgram(wanted, own)
  if (!path) {
    const cause = wanted ? `\`${wanted}\` was not found` : 'it has no command'
    throw new Problem(`${instance.name} cannot start: ${cause}. ${driver.install}`)
  }
  const [command, ...script] = await behindShim(path, own)
  // The Instance's arguments come first, so that its command can be a launcher such as `npx some-agent`.
  const first = [...script, ...instance.args]
  const preset = await driver.preset?.({
    ...purpose,
    program: [command, ...first],
    model: instance.model,
    env: own,
  })
  const env = { ...own, ...preset?.env }
  const args = [...first, ...(preset?.args ?? [])]
  return { command, args, env, secrets: secretsIn(env, instance).map(conceal) }
}
