import { readdirSync, readFileSync } from 'node:fs'
import { setImmediate } from 'node:timers/promises'

/** The variable by which a process, and everything it starts, is known as Forge's. */
export const MARK = 'FORGE_PROCESS'

export interface ProcessEntry {
  pid: number
  parent: number
  group: number
  /** With the pid, this tells a process from a later one that reuses its number. */
  startedAt: string
  mark: string | undefined
}

function markIn(variables: string): string | undefined {
  return new RegExp(`(?:^|[\\0 ])${MARK}=([\\w/-]+)`).exec(variables)?.[1]
}

/** About two milliseconds of reading. Through the thread pool, a listing holds hundreds of files open at once. */
const PROCESSES_AT_A_TIME = 50

function fromProc(pid: string): ProcessEntry[] {
  const read = (file: string): string => {
    try {
      return readFileSync(`/proc/${pid}/${file}`, 'latin1')
    } catch {
      // It has ended since the listing, or belongs to another user.
      return ''
    }
  }
  const stat = read('stat')
  const [state, parent, group, ...rest] = stat.slice(stat.lastIndexOf(')') + 2).split(' ')
  if (!state || state === 'Z') return []
  const mark = markIn(read('environ'))
  return [{ pid: Number(pid), parent: Number(parent), group: Number(group), startedAt: rest[16] ?? '', mark }]
}

async function fromPs(): Promise<ProcessEntry[]> {
  const args = ['-xEww', '-o', 'pid=,ppid=,pgid=,state=,lstart=,command=']
  const { execa } = await import('execa')
  const { stdout } = await execa('/bin/ps', args, { lines: true, env: { LC_ALL: 'C' } })
  return stdout.flatMap((line) => {
    const [pid, parent, group, state, ...rest] = line.trim().split(/\s+/)
    if (state?.startsWith('Z')) return []
    const startedAt = rest.slice(0, 5).join(' ')
    return [{ pid: Number(pid), parent: Number(parent), group: Number(group), startedAt, mark: markIn(line) }]
  })
}

/** The live processes on Linux or macOS. */
export async function listProcesses(): Promise<ProcessEntry[]> {
  if (process.platform !== 'linux') return fromPs()
  const pids = readdirSync('/proc').filter((name) => /^\d+$/.test(name))
  const entries: ProcessEntry[] = []
  for (const [at, pid] of pids.entries()) {
    if (at % PROCESSES_AT_A_TIME === 0) await setImmediate()
    entries.push(...fromProc(pid))
  }
  return entries
}
