import { createHash, randomUUID } from 'node:crypto'
import { setTimeout } from 'node:timers/promises'
import { dataFolder } from '../workspace.ts'
import type { Environment } from './environment.ts'
import { listProcesses, MARK, type ProcessEntry } from './table.ts'

/** Time to remove lock files and flush a transcript before SIGKILL. */
const TERM_GRACE_MS = 2000
/** Only a parent is told of a process's end, so the end of a stranger has to be looked for. */
const LOOK_AGAIN_MS = 8
/** A process stuck in the kernel survives even SIGKILL, and must not hold up its caller for good. */
const MAX_KILLS = 100

function workspaceMark(): string {
  return createHash('sha256').update(dataFolder()).digest('hex').slice(0, 12)
}

function identity({ pid, startedAt }: ProcessEntry): string {
  return `${pid} ${startedAt}`
}

/** An agent's `forge` command can start the app, whose own processes then carry that agent's mark. */
function withoutForge(entries: ProcessEntry[]): ProcessEntry[] {
  const inherited = process.env[MARK]
  const own = new Set([process.pid])
  for (const pid of own) {
    for (const entry of entries)
      if (inherited && entry.parent === pid && entry.mark === inherited) own.add(entry.pid)
  }
  return entries.filter(({ pid }) => !own.has(pid))
}

/**
 * A program and everything that it starts. Agents put their shells in process groups of their own and
 * orphans lose their parent, so members are found by an inherited variable as well as by descent.
 */
export class Family {
  readonly #mark: string
  readonly #known = new Set<string>()
  #leader: number | undefined

  constructor(mark = `${workspaceMark()}/${randomUUID()}`) {
    this.#mark = mark
  }

  /** The variables to start the leader with. */
  marked(environment: Environment): Environment {
    return { ...environment, [MARK]: this.#mark }
  }

  /** Names the running leader, or `undefined` once it has exited and its pid could be reused. */
  setLeader(pid: number | undefined): void {
    this.#leader = pid
  }

  /** Lists the members and remembers them, so that they are still found after their parents exit. */
  async survey(): Promise<ProcessEntry[]> {
    if (process.platform === 'win32') return []
    const others = withoutForge(await listProcesses())
    const members = new Set(
      others.filter(
        (entry) =>
          entry.pid === this.#leader ||
          entry.mark?.startsWith(this.#mark) ||
          this.#known.has(identity(entry)),
      ),
    )
    for (const member of members) {
      this.#known.add(identity(member))
      for (const entry of others) {
        if (entry.parent === member.pid || entry.group === member.pid) members.add(entry)
      }
    }
    return [...members]
  }

  /** Ends every member, politely at first, and resolves when none is left. */
  async end(): Promise<void> {
    const leader = this.#leader
    if (process.platform === 'win32' && leader) {
      const { execa } = await import('execa')
      await execa('taskkill', ['/pid', String(leader), '/t', '/f'], { reject: false })
    }
    const started = performance.now()
    const asked = new Set<number>()
    for (let kills = 0; kills < MAX_KILLS;) {
      const members = await this.survey()
      if (members.length === 0) return
      const overdue = performance.now() - started > TERM_GRACE_MS
      if (overdue) kills++
      for (const { pid } of members.filter((member) => overdue || !asked.has(member.pid))) {
        asked.add(pid)
        try {
          process.kill(pid, overdue ? 'SIGKILL' : 'SIGTERM')
        } catch {
          // It ended by itself after the survey.
        }
      }
      await setTimeout(LOOK_AGAIN_MS)
    }
  }
}

/** Ends whatever this workspace has started, an earlier launch's leftovers included. */
export function endAllFamilies(): Promise<void> {
  return new Family(`${workspaceMark()}/`).end()
}
