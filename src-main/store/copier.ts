// Checks every page of a database and, given a second path, copies it there. SQLite does each in one
// blocking call, so this is a process of its own. It prints the damage that it finds, or nothing.
import Database from 'better-sqlite3'
import { messageOf } from '#shared/problem.ts'
import { Damage, damageIn } from './damage.ts'

const [source, copy] = process.argv.slice(2)

try {
  const database = new Database(source, { readonly: true })
  const finding = String(database.pragma('integrity_check(1)', { simple: true }))
  if (finding !== 'ok') throw new Damage(finding.replace(/^\*.*\n/, ''))
  if (database.pragma('user_version', { simple: true }) === 0) throw new Damage('it is empty')
  if (copy) database.prepare('vacuum into ?').run(copy)
  database.close()
} catch (error) {
  const damage = damageIn(error)
  if (damage) console.log(damage.detail)
  else {
    console.error(messageOf(error))
    process.exitCode = 1
  }
}
