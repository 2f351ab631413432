import type { Compilable, Kysely } from 'kysely'
import * as workLoop from './001-work-loop.ts'
import * as tree from './002-tree.ts'
import * as search from './003-search.ts'
import * as github from './004-github.ts'
import * as lifecycle from './005-lifecycle.ts'
import * as dailyUse from './006-daily-use.ts'

/** In order. A database's `user_version` is the number of these that it has had. */
export const migrations: { up(db: Kysely<unknown>): Compilable[] }[] = [
  workLoop,
  tree,
  search,
  github,
  lifecycle,
  dailyUse,
]
