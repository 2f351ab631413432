import { createHash } from 'node:crypto'
import { checkEnd, checkRestart } from './invariants.ts'
import { Person } from './person.ts'
import { Victim } from './victim.ts'

/** The kinds of Operation in a project that lands locally. */
export const KINDS =
  'prepare run capture verify opinion update restore land cleanup record spare forecast trial audit export examine walk expire'.split(
    ' ',
  )

/** `unrecorded`: all of its work is done, and the transaction that says so is not committed. */
export const MOMENTS = ['before', 'during', 'unrecorded', 'after']

const LONGEST_DURING_MS = 150
const LONGEST_LIFE_MS = 2500

interface Plan {
  seed: number
  /** The kills that aim at an Operation. */
  aimed: { kind: string; moment: string }[]
  /** How many come at a random moment. */
  random: number
}

/** The seed fixes the choices and the delays. The machine's timing still varies from run to run. */
function seeded(seed: number) {
  let count = 0
  return () => createHash('sha256').update(`${seed} ${count++}`).digest().readUInt32BE() / 2 ** 32
}

/** Settles, for each aimed kill, how far into its Operation it comes and whether the app dies alone. */
export function wiresFor({ seed, aimed }: Omit<Plan, 'random'>) {
  const random = seeded(-seed)
  return aimed.map((aim) => ({ ...aim, afterMs: random() * LONGEST_DURING_MS, everything: random() < 0.5 }))
}

/** Kills the real app as planned while it is busy, and throws at the first promise that a restart breaks. */
export async function killRepeatedly(sandbox, plan: Plan, report = (_line: string) => {}) {
  const random = seeded(plan.seed)
  const app = new Victim(sandbox)
  const person = new Person(app, random)

  async function restart(what, everything) {
    await app.kill(everything)
    report(`Killed ${everything ? 'everything' : 'the app'} ${what}`)
    await app.launch()
    await checkRestart(app, person)
  }

  await app.launch()
  await person.settleIn()
  for (const wire of wiresFor(plan)) {
    const { kind, moment, everything } = wire
    if (kind === 'expire') {
      const old = 'select id from tasks where doneAt is not null and checkpoint is not null limit 1'
      await person.work(() => app.sql(old).length > 0, 'land')
      await app.kill(false)
      app.sql(`update tasks set doneAt = 1 where id in (${old})`)
      await app.launchArmed(wire)
    } else {
      await app.arm(wire)
      await person.work(() => false, kind)
    }
    await restart(`at ${kind}: ${moment}`, everything)
  }
  for (let count = 1; count <= plan.random; count++) {
    const everything = random() < 0.5
    const killing = setTimeout(() => void app.kill(everything), random() * LONGEST_LIFE_MS)
    await person.work(() => false).finally(() => clearTimeout(killing))
    await restart(`at random moment ${count}`, everything)
  }
  await checkEnd(app, person)
  const [figures] = app.sql(
    `select (select count(*) from tasks) as tasks, count(*) as operations, total(attempts > 1) as repeated from operations`,
  )
  await app.kill(true)
  return { ...figures, locksDeleted: person.locksDeleted }
}
