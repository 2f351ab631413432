import { DRIVER_IDS, type DriverId, type Instance } from '#shared/agent.ts'
import { Problem } from '#shared/problem.ts'
import { loginEnvironment } from '../processes/environment.ts'
import { publish } from '../store/feed.ts'
import { find, get, insert, update } from '../store/rows.ts'
import { all, db, first, transaction } from '../store/store.ts'
import type { Rows, Task } from '../store/tables.ts'
import { CAPABILITIES, DRIVERS } from './drivers.ts'
import { findProgram } from './program.ts'

type Stored = Rows['instances']

export function listInstances(): Stored[] {
  return all(db.selectFrom('instances').selectAll().orderBy('id'))
}

/** The Instance with the Driver's usual settings. */
export function addInstance(driver: DriverId): Stored {
  const settings = { command: '', args: [], model: '', accountFolder: '', variables: {}, unrestricted: false }
  return insert('instances', {
    driver,
    name: DRIVERS[driver].label,
    ...settings,
    installed: driver === 'sample',
  })
}

/** Gives each Driver with a known program one Instance, unless it has some. */
export function addUsualInstances(): void {
  const present = listInstances().map(({ driver }) => driver)
  for (const driver of DRIVER_IDS) {
    if (DRIVERS[driver].command && !present.includes(driver)) addInstance(driver)
  }
}

/** Notes which Instances' programs are there. It starts none of them. */
export async function findInstalled(): Promise<void> {
  const env = await loginEnvironment()
  const found = await Promise.all(
    listInstances().map(async (instance) => {
      const { command, driver, variables } = instance
      const path = await findProgram(command || DRIVERS[driver].command, { ...env, ...variables })
      return { instance, installed: driver === 'sample' || path !== null }
    }),
  )
  transaction(() => {
    for (const { instance, installed } of found) {
      if (installed === instance.installed) continue
      update('instances', instance.id, { installed })
      publish({ topic: 'agents' })
    }
  })
}

/** The task's own choice, else the project's, else the first agent that was found. */
export function instanceOf({
  instanceId,
  projectId,
}: Pick<Task, 'instanceId' | 'projectId'>): Stored | undefined {
  const installed = db
    .selectFrom('instances')
    .selectAll()
    .where('installed', '=', true)
    .where('driver', '!=', 'sample')
  return (
    find('instances', instanceId ?? get('projects', projectId).settings.instanceId) ??
    first(installed.orderBy('id').limit(1))
  )
}

/** By its own name or its Driver's, in any letter case. */
export function instanceNamed(name: string): Stored {
  const instances = listInstances()
  const is = (other: string): boolean => other.toLowerCase() === name.toLowerCase()
  const instance =
    instances.find((candidate) => is(candidate.name)) ??
    instances.find(({ driver }) => is(driver) || is(DRIVERS[driver].label))
  if (instance) return instance
  throw new Problem(
    `No agent is called "${name}". Choose from: ${instances.map((known) => known.name).join(', ')}.`,
  )
}

export function shortNameOf({ driver, name }: Instance): string {
  return DRIVERS[driver].preset ? DRIVERS[driver].shortName : name
}

export function isStructured({ driver }: Instance): boolean {
  return CAPABILITIES[DRIVERS[driver].strategy].structured
}
