import { readdir, readFile } from 'node:fs/promises'
import { execa } from 'execa'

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

async function fromProc(pid: string): Promise<ProcessEntry[]> {
  // A process can end, or belong to another user, between the listing and the read.
  const read = (file: string): Promise<string> => readFile(`/proc/${pid}/${file}`, 'latin1').catch(() => '')
  const stat = await read('stat')
  const [state, parent, group, ...rest] = stat.slice(stat.lastIndexOf(')') + 2).split(' ')
  if (!state || state === 'Z') return []
  const mark = markIn(await read('environ'))
  return [{ pid: Number(pid), parent: Number(parent), group: Number(group), startedAt: rest[16] ?? '', mark }]
}

async function fromPs(): Promise<ProcessEntry[]> {
  const args = ['-xEww', '-o', 'pid=,ppid=,pgid=,state=,lstart=,command=']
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
  const pids = (await readdir('/proc')).filter((name) => /^\d+$/.test(name))
  return (await Promise.all(pids.map(fromProc))).flat()
}
