// Loaded into the app with `-r`, so that the product holds no test hook. It watches the operations table
// with a temporary trigger, and sends its own process SIGKILL at a chosen moment of an Operation.
const Database = require('better-sqlite3')

const die = () => process.kill(process.pid, 'SIGKILL')

/** Each is called inside the statement that sets the state, so before that is committed. */
const MOMENTS = {
  before: { running: die },
  during: { running: ({ afterMs }) => setTimeout(die, afterMs), succeeded: die },
  unrecorded: { succeeded: die },
  after: { succeeded: () => queueMicrotask(die) },
}

globalThis.tripwire = JSON.parse(process.env.TRIPWIRE ?? 'null')

const { prepare } = Database.prototype
Database.prototype.prepare = function (sql, ...rest) {
  if (sql.startsWith('update "operations"')) {
    Database.prototype.prepare = prepare
    this.function('trip', (kind, state) => {
      const wire = globalThis.tripwire
      if (wire?.kind === kind) MOMENTS[wire.moment][state]?.(wire)
    })
    this.exec(
      'create temp trigger trip after update on operations begin select trip(new.kind, new.state); end',
    )
  }
  return prepare.call(this, sql, ...rest)
}
