import type { Usage } from './agent.ts'

export function shortId(commit: string): string {
  return commit.slice(0, 7)
}

/** "1 file", "3 files". */
export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`
}

/** "4 s", "6 min", "3 h", "2 d". */
export function duration(ms: number): string {
  const seconds = Math.max(0, ms) / 1000
  if (seconds < 1) return `${seconds.toFixed(1)} s`
  if (seconds < 60) return `${Math.floor(seconds)} s`
  if (seconds < 3600) return `${Math.floor(seconds / 60)} min`
  if (seconds < 86_400) return `${Math.floor(seconds / 3600)} h`
  return `${Math.floor(seconds / 86_400)} d`
}

/** How long ago something was, to the minute. */
export function age(ms: number): string {
  return ms < 60_000 ? '<1 min' : duration(ms)
}

export function fileSize(bytes: number): string {
  if (bytes < 1e6) return `${Math.ceil(bytes / 1e3)} kB`
  return bytes < 1e9 ? `${Math.round(bytes / 1e6)} MB` : `${(bytes / 1e9).toFixed(1)} GB`
}

export function dollars(usd: number): string {
  return usd > 0 && usd < 0.01 ? '<$0.01' : `$${usd.toFixed(2)}`
}

/** "$0.44 · 61k tokens", without the parts that the agent did not report. */
export function usageText({ inputTokens, outputTokens, costUsd }: Usage): string {
  const tokens = inputTokens + outputTokens
  const amount = tokens < 1000 ? String(tokens) : `${Math.round(tokens / 1000)}k`
  return [costUsd ? dollars(costUsd) : '', tokens > 0 ? `${amount} tokens` : ''].filter(Boolean).join(' · ')
}

const SLUG_CHARS = 40

/** The first words of a title, fit for a branch or a file name. */
export function slugOf(title: string): string {
  const plain = title.toLowerCase().replaceAll('ß', 'ss').normalize('NFKD').replaceAll(/\p{M}/gu, '')
  const words = plain.match(/[a-z0-9]+/g) ?? ['task']
  return `${words.join('-')}-`.slice(0, SLUG_CHARS + 1).replace(/-[^-]*$/, '')
}
