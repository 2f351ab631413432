import { parseArgs } from 'node:util'
import { execa } from 'execa'
import { killProcessesIn } from '../fixtures/app.ts'
import { createSandbox } from '../fixtures/sandbox.ts'
import { endure } from './endurance.ts'
import { killRepeatedly, KINDS, MOMENTS, wiresFor } from './kills.ts'
import { killAroundPullRequests, PULL_REQUEST_KINDS } from './pullRequests.ts'

const USAGE = `npm run soak -- [kills] [fuzz] [endurance] [OPTION]...    With no part named, all three run.
  --seed N       For the kills and the fuzzing. Random unless given.
  --kinds A,B    The kinds of Operation to kill the app in, or "none". All unless given.
  --random N     Kills at random moments (200).
  --fuzz N       How many times as many inputs as in npm test (50).
  --minutes N    The length of the endurance run (60).`

const ALL_KINDS = [...KINDS, ...PULL_REQUEST_KINDS]
const FUZZED = ['src-main/git/fuzz.test.ts', 'src-main/agents/translation.test.ts', 'shared/commands.test.ts']

function fail(message): never {
  console.error(message)
  process.exit(1)
}

function readArguments() {
  const defaults = { seed: Date.now() % 1e6, kinds: ALL_KINDS, random: 200, fuzz: 50, minutes: 60 }
  const options = Object.fromEntries(
    Object.entries(defaults).map(([name, value]) => [
      name,
      { type: 'string', default: String(value) } as const,
    ]),
  )
  try {
    const { values, positionals } = parseArgs({ options, allowPositionals: true })
    const { kinds: list, ...numbers } = values
    const kinds = list === 'none' ? [] : list.split(',')
    const [wrong] = [
      ...positionals.filter((name) => !Object.hasOwn(PARTS, name)),
      ...kinds.filter((kind) => !ALL_KINDS.includes(kind)),
      ...Object.values(numbers).filter((value) => !/^\d+$/.test(value)),
    ]
    if (wrong !== undefined) throw new Error(`"${wrong}" is not understood.`)
    const counts = Object.fromEntries(Object.entries(numbers).map(([name, value]) => [name, Number(value)]))
    return { ...counts, kinds, parts: positionals.length > 0 ? positionals : Object.keys(PARTS) }
  } catch (error) {
    return fail(`${error.message}\n\n${USAGE}`)
  }
}

async function inSandbox(work) {
  const sandbox = createSandbox()
  console.log(`If this fails, its files are kept in ${sandbox.root}`)
  await work(sandbox).finally(() => killProcessesIn(sandbox))
  sandbox.remove()
}

const PARTS = {
  async kills({ seed, kinds, random }) {
    const [aimed, remote] = [KINDS, PULL_REQUEST_KINDS].map((group) =>
      group
        .filter((kind) => kinds.includes(kind))
        .flatMap((kind) => MOMENTS.map((moment) => ({ kind, moment }))),
    )
    if (aimed.length + random > 0)
      await inSandbox(async (sandbox) =>
        console.log(await killRepeatedly(sandbox, { seed, aimed, random }, console.log)),
      )
    if (remote.length > 0)
      await inSandbox((sandbox) =>
        killAroundPullRequests(sandbox, wiresFor({ seed, aimed: remote }), console.log),
      )
  },
  async fuzz({ seed, fuzz }) {
    const env = { FUZZ_SEED: String(seed), FUZZ_SCALE: String(fuzz) }
    const vitest = ['node_modules/vitest/vitest.mjs', 'run', '--testTimeout=0', ...FUZZED]
    await execa(process.execPath, vitest, { env, stdio: 'inherit' })
  },
  async endurance({ minutes }) {
    const growing = await endure(minutes)
    if (growing.length > 0) fail(`These did not level off:\n${growing.join('\n')}`)
  },
}

if (process.platform !== 'linux') fail('The soak reads /proc, so it runs on Linux only.')
const options = readArguments()
console.log(`Seed ${options.seed}`)
for (const part of options.parts) await PARTS[part](options)
process.exit(0)
