import { existsSync } from 'node:fs'
import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { z } from 'zod'
import type { Suggestions } from '#shared/project.ts'
import type { Check } from '#shared/verification.ts'
import { ignoredFiles } from '../git/repository.ts'

const TIME_LIMIT_SECONDS = 600

interface Found {
  setup?: string
  dev?: string
  /** Name and command. */
  checks: [string, string][]
}

interface Folder {
  has(name: string): boolean
  /** Empty if there is no such file. */
  read(name: string): Promise<string>
}

/** A lockfile, the tool that it belongs to, and how that installs without changing it. */
const NODE_TOOLS = [
  ['pnpm-lock.yaml', 'pnpm', 'pnpm install --frozen-lockfile'],
  ['yarn.lock', 'yarn', 'yarn install'],
  ['bun.lock', 'bun', 'bun install --frozen-lockfile'],
  ['bun.lockb', 'bun', 'bun install --frozen-lockfile'],
  ['package-lock.json', 'npm', 'npm ci'],
] as const

const record = z.record(z.string(), z.string()).catch({})
const manifest = z.object({ scripts: record, dependencies: record, devDependencies: record })

function parseManifest(text: string): z.output<typeof manifest> | undefined {
  try {
    return manifest.parse(JSON.parse(text))
  } catch {
    return undefined
  }
}

async function node(folder: Folder): Promise<Found | undefined> {
  const found = parseManifest(await folder.read('package.json'))
  if (!found) return undefined
  const { scripts, dependencies, devDependencies } = found
  const [, tool, install] = NODE_TOOLS.find(([lockfile]) => folder.has(lockfile)) ?? [
    '',
    'npm',
    'npm install --no-package-lock',
  ]
  const run = (name: string): string =>
    name === 'test' && tool !== 'bun' ? `${tool} test` : `${tool} run ${name}`
  const real = (name: string): boolean => name in scripts && !scripts[name]?.includes('no test specified')
  const dev = ['dev', 'start'].find(real)
  return {
    setup:
      Object.keys({ ...dependencies, ...devDependencies }).length > 0 || folder.has('pnpm-workspace.yaml')
        ? install
        : undefined,
    // Vite is the one common dev server that does not read PORT.
    dev:
      dev &&
      (/^vite( dev)?$/.test(scripts[dev] ?? '')
        ? `${run(dev)} ${tool === 'npm' ? '-- ' : ''}--port $PORT`
        : run(dev)),
    checks: ['typecheck', 'type-check', 'check', 'lint', 'test']
      .filter(real)
      .map((name) => [name, run(name)]),
  }
}

async function python(folder: Folder): Promise<Found | undefined> {
  const text = await folder.read('pyproject.toml')
  if (!text) return undefined
  const tool = ['uv', 'poetry'].find((name) => folder.has(`${name}.lock`))
  const tools: Found['checks'] = [
    ['ruff', 'ruff check'],
    ['mypy', 'mypy .'],
    ['pytest', 'pytest'],
  ]
  return {
    setup: tool && (tool === 'uv' ? 'uv sync --frozen' : 'poetry install'),
    checks: tools
      .filter(([name]) => text.includes(name))
      .map(([name, command]) => [name, tool ? `${tool} run ${command}` : command]),
  }
}

async function make(folder: Folder): Promise<Found> {
  const text = await folder.read('Makefile')
  const targets = ['check', 'lint', 'test'].filter((name) => new RegExp(`^${name}\\s*:(?!=)`, 'm').test(text))
  return { checks: targets.map((name) => [name, `make ${name}`]) }
}

/** What a repository's manifests say of how it is set up and checked. It only reads them. */
export async function suggest(root: string): Promise<Suggestions> {
  const folder: Folder = {
    has: (name) => existsSync(join(root, name)),
    read: (name) =>
      readFile(join(root, name)).then(
        (bytes) => new TextDecoder().decode(bytes),
        () => '',
      ),
  }
  const stacks: (Found | undefined | false)[] = [
    await node(folder),
    folder.has('Cargo.toml') && { setup: 'cargo fetch', checks: [['cargo test', 'cargo test']] },
    folder.has('go.mod') && {
      setup: 'go mod download',
      checks: [
        ['go vet', 'go vet ./...'],
        ['go test', 'go test ./...'],
      ],
    },
    await python(folder),
  ]
  const found = stacks.flatMap((stack) => stack || [])
  // A Makefile beside a manifest usually runs the same tools.
  if (found.every(({ checks }) => checks.length === 0)) found.push(await make(folder))
  const toCheck = ([name, command]: [string, string]): Check => ({
    name,
    command,
    timeLimitSeconds: TIME_LIMIT_SECONDS,
    required: true,
    paths: [],
  })
  return {
    setupCommand: found.flatMap(({ setup }) => setup ?? []).join(' && '),
    devCommand: found.find(({ dev }) => dev)?.dev ?? '',
    checks: found.flatMap(({ checks }) => checks).map(toCheck),
    copyFiles: (await ignoredFiles(root, ['**/.env', '**/.env.*']))
      .filter((path) => !/\.env\.prod/.test(path))
      .slice(0, 100),
  }
}
