import { DRIVER_IDS } from '#shared/agent.ts'
import { messageOf, Problem } from '#shared/problem.ts'
import type { Handlers } from '../handlers.ts'
import { loginEnvironment } from '../processes/environment.ts'
import { changeProjectSettings } from '../projects/settings.ts'
import { publish } from '../store/feed.ts'
import { get, insert, remove, update } from '../store/rows.ts'
import { all, db } from '../store/store.ts'
import { CAPABILITIES, DRIVERS } from './drivers.ts'
import { findInstalled, listInstances, shortNameOf } from './instances.ts'
import { detectDriver } from './program.ts'
import { tryInstance } from './trial.ts'

const SECRET_NAME = /(KEY|TOKEN|SECRET|PASSWORD)$/i

async function test(instanceId: number, signal: AbortSignal): Promise<string> {
  await loginEnvironment({ refresh: true })
  await findInstalled()
  return tryInstance(get('instances', instanceId), signal)
}

export const agentHandlers: Handlers<`agent.${'list' | 'detect' | 'save' | 'remove' | 'test'}`> = {
  'agent.list': () =>
    listInstances().map((instance) => ({
      ...instance,
      shortName: shortNameOf(instance),
      capabilities: CAPABILITIES[DRIVERS[instance.driver].strategy],
    })),

  async 'agent.detect'() {
    await loginEnvironment({ refresh: true })
    await findInstalled()
    return Promise.all(
      DRIVER_IDS.filter((id) => id !== 'sample').map(async (id) => {
        const { label, command, install, signIn } = DRIVERS[id]
        return { id, label, preset: command !== '', install, signIn, ...(await detectDriver(id)) }
      }),
    )
  },

  async 'agent.save'({ id, ...instance }) {
    const { name, driver, command } = instance
    if (listInstances().some((other) => other.id !== id && other.name.toLowerCase() === name.toLowerCase())) {
      throw new Problem(`There is already an agent called ${name}. Choose another name.`)
    }
    if (!command && !DRIVERS[driver].preset) throw new Problem('Enter the command that starts this agent.')
    const [secret] =
      Object.entries(instance.variables).find(
        ([key, value]) => SECRET_NAME.test(key) && !value.startsWith('$'),
      ) ?? []
    if (secret) {
      throw new Problem(
        `Forge stores no secrets. Export the value in your shell profile, say as MY_${secret}, and enter $MY_${secret} here.`,
      )
    }
    const savedId = id ?? insert('instances', { ...instance, installed: false }).id
    update('instances', savedId, instance)
    await findInstalled()
    publish({ topic: 'agents' })
    return savedId
  },

  'agent.remove'({ instanceId }) {
    for (const { id, settings } of all(db.selectFrom('projects').selectAll())) {
      if (settings.instanceId === instanceId) changeProjectSettings(id, { instanceId: null })
    }
    remove('instances', instanceId)
    publish({ topic: 'agents' })
  },

  'agent.test': ({ instanceId }, signal) =>
    test(instanceId, signal).then(
      (message) => ({ ok: true, message }),
      (error: unknown) => ({ ok: false, message: messageOf(error) }),
    ),
}
