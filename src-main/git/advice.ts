import { duration } from '#shared/format.ts'
import { Problem } from '#shared/problem.ts'

export const MISSING_GIT = 'Git was not found on your PATH. Install git 2.38 or newer, then try again.'
export const MISSING_LFS =
  'This repository uses Git LFS, but git-lfs was not found. Install git-lfs, then try again.'
export const MISSING_IDENTITY =
  'Git does not know who you are. Set user.name and user.email with git config, then try again.'

/** The end of a long output is where tools say what went wrong. */
const OUTPUT_CHARS = 16_000

interface Output {
  text: string
  stderr: string
}

export function outputOf({ text, stderr }: Output): string {
  return `${text}\n${stderr}`.trim().slice(-OUTPUT_CHARS)
}

export function missingFolder(path: string): Problem {
  return new Problem(
    `There is no folder at ${path}. If it was moved, move it back or add it from its new place.`,
  )
}

export function hungHook(cwd: string, command: string, limitMs: number, result: Output): Problem {
  return new Problem(
    `git ${command.split(' ')[0]} was stopped after ${duration(limitMs)} in ${cwd}. One of the repository's hooks may be waiting for input. Mend it, then try again.`,
    { detail: outputOf(result) || undefined },
  )
}

export function lockAdvice(file: string): string {
  return `Git is locked by ${file}. If no git command is running there, delete that file and try again.`
}

/** The file that such advice names. */
export function lockNamedIn(message: string): string | undefined {
  return /^Git is locked by (.+\.lock)\. /.exec(message)?.[1]
}

function adviceFor(cwd: string, stderr: string): string | undefined {
  const lock = /Unable to create '(.+\.lock)': File exists/.exec(stderr)?.[1]
  if (lock) return lockAdvice(lock)
  if (/No space left on device|quota exceeded|Out of diskspace/.test(stderr))
    return `The disk is full, so git could not write in ${cwd}. Free some space, then try again.`
  if (/couldn't write '/.test(stderr))
    return `Git could not write, most likely because the disk is full. Free some space, then try again.\n${stderr}`
  if (/Read-only file system|insufficient permission/.test(stderr))
    return `Git may not write to the repository of ${cwd}. Make it writable, then try again.\n${stderr}`
  if (/not a git repository|invalid gitfile/.test(stderr)) {
    return `${cwd} is not a git repository. If the repository was moved, move it back; otherwise choose another folder, or run git init there.`
  }
  if (stderr.includes('must be run in a work tree')) {
    return `${cwd} is a bare repository or a .git folder, with no files to work on. Choose a checkout of it.`
  }
  if (/git-lfs.*not found|'lfs' is not a git command/.test(stderr)) return MISSING_LFS
  if (stderr.includes('Please tell me who you are')) return MISSING_IDENTITY
  if (/failed to sign|failed to write commit object|signingkey|load (public )?key|ssh-keygen/i.test(stderr)) {
    return `Git could not sign the commit. Unlock your signing key or turn off commit.gpgSign, then try again.\n${stderr}`
  }
  return undefined
}

/** Explains a failed command: with a remedy if the cause is a known one, else in git's own words. */
export function failure(cwd: string, command: string, result: Output & { code: number | null }): Problem {
  const ending = result.code === null ? 'was killed' : `failed with exit code ${result.code}`
  const report = `git ${command.split(' ')[0]} ${ending} in ${cwd}.\n${result.stderr || outputOf(result)}`
  return new Problem(adviceFor(cwd, result.stderr) ?? report.trim())
}

const NAMED_PATHS = 10

/** Paths for a sentence. */
export function listed(paths: string[]): string {
  const more = paths.length > NAMED_PATHS ? ` and ${paths.length - NAMED_PATHS} more` : ''
  return paths.slice(0, NAMED_PATHS).join(', ') + more
}
