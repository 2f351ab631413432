import { readdir, readFile, realpath } from 'node:fs/promises'
import { join, relative, sep } from 'node:path'
import { treeChanges } from '../git/changes.ts'
import { readManifest, withScriptsReached } from './sensitive.ts'

/** What hook managers read from the worktree to decide what to run. */
const HOOK_SETTINGS =
  /^(\.husky\/|\.huskyrc|husky\.config\.|(\.config\/|\.)?lefthook(-local)?[./]|\.pre-commit-config\.|\.?prek\.toml|\.overcommit\.yml|\.git-hooks\/|\.?simple-git-hooks\.)|(^|\/)(\.lintstagedrc|lint-staged\.config\.|\.commitlintrc|commitlint\.config\.)/

const MANIFEST_SETTINGS = /^(husky|lint-staged|nano-staged|simple-git-hooks|pre-commit|commitlint)$/

const SCRIPT = /\.(sh|bash|[cm]?[jt]s|py|rb|pl)$/

export interface ChangedHook {
  path: string
  blob: string
}

async function textsIn(folder: string, wanted: (name: string) => boolean): Promise<string[]> {
  const names = (await readdir(folder).catch(() => [])).filter(wanted)
  return Promise.all(names.map((name) => readFile(join(folder, name), 'utf8').catch(() => '')))
}

/** The files, changed between `base` and `tree`, that decide what a commit in this worktree runs from `folder`. */
export async function changedHooks(
  cwd: string,
  folder: string | null,
  base: string,
  tree: string,
): Promise<ChangedHook[]> {
  if (!folder) return []
  const [top, changes] = await Promise.all([realpath(cwd), treeChanges(cwd, base, tree)])
  // Husky installs its stubs in `_`, and they call the scripts in the folder above.
  const scripts = relative(top, folder).replaceAll(sep, '/').replace(/\/_$/, '')
  const texts = await Promise.all([
    textsIn(join(top, scripts), (name) => !name.endsWith('.sample')),
    textsIn(top, (name) => HOOK_SETTINGS.test(name)),
  ])
  async function runAt(commit: string): Promise<string> {
    const manifest = await readManifest(cwd, commit, 'package.json')
    const settings = Object.entries(manifest ?? {}).filter(([key]) => MANIFEST_SETTINGS.test(key))
    return withScriptsReached([...texts.flat(), JSON.stringify(settings)], manifest?.scripts).join('\n')
  }
  const run = await runAt(tree)
  const retooled = changes.some(({ path }) => path === 'package.json') && (await runAt(base)) !== run
  return changes
    .filter(({ change }) => change !== 'deleted')
    .filter(({ path, newMode }) => {
      if (`${path}/`.startsWith(`${scripts}/`) || HOOK_SETTINGS.test(path)) return true
      if (path === 'package.json') return retooled
      return (newMode === '100755' || SCRIPT.test(path)) && run.includes(path)
    })
    .map(({ path, newBlob }) => ({ path, blob: newBlob }))
}
