import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { fail, root } from './run.mjs'

/** Holds the id of the process that is installing or building. No library is installed yet to do this. */
const LOCK = join(root, '.preparing')

const LOOK_AGAIN_MS = 200

/** @param {unknown} error */
const codeOf = (error) => /** @type {NodeJS.ErrnoException} */ (error).code

function take() {
  try {
    mkdirSync(root, { recursive: true })
    writeFileSync(LOCK, String(process.pid), { flag: 'wx' })
    return true
  } catch (error) {
    if (codeOf(error) === 'EEXIST') return false
    return fail(`Forge has to be built in ${root}, which you cannot write to (${codeOf(error)}).`)
  }
}

/** A command that failed or was interrupted leaves its lock behind. */
function isAbandoned() {
  try {
    process.kill(Number(readFileSync(LOCK, 'utf8')), 0)
    return false
  } catch (error) {
    return codeOf(error) === 'ESRCH'
  }
}

/**
 * Does the work once no other command is preparing this folder.
 * @param {() => void} work
 */
export function exclusively(work) {
  for (let waits = 0; !take();) {
    if (isAbandoned()) rmSync(LOCK, { force: true })
    else if (waits++ === 0) console.error(`Waiting for another command. If there is none, delete ${LOCK}.`)
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, LOOK_AGAIN_MS)
  }
  try {
    work()
  } finally {
    rmSync(LOCK, { force: true })
  }
}
