import { Problem } from '#shared/problem.ts'

/** The database cannot be trusted. The desktop answers this by offering a restore. */
export class Damage extends Problem {
  constructor(finding: string) {
    super(
      `Forge's database is damaged (${finding}). To restore a backup, start the app or run forge in a terminal.`,
      {
        detail: finding,
      },
    )
  }
}

/** The error as Damage, if that is what it tells of. */
export function damageIn(error: unknown): Damage | undefined {
  if (error instanceof Damage) return error
  const isCorrupt =
    error instanceof Error && 'code' in error && /^SQLITE_(CORRUPT|NOTADB)/.test(String(error.code))
  return isCorrupt ? new Damage(error.message) : undefined
}

let listener: ((damage: Damage) => void) | undefined

export function onDamage(given: typeof listener): void {
  listener = given
}

/** Tells the listener of damage that is found while Forge runs. Gives its message. */
export function reportDamage(error: unknown): string | undefined {
  const damage = damageIn(error)
  if (damage) listener?.(damage)
  return damage?.message
}
