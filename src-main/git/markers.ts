import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { DIFF_TREE } from './changes.ts'
import { gitFields, nulSeparated } from './run.ts'

const USUAL_MARKER_SIZE = 7

/**
 * The files that gained conflict markers between `base` and `tree`, a snapshot of `cwd`. As in git, a
 * file that is meant to hold such lines says so with a different `conflict-marker-size` attribute.
 */
export async function filesWithMarkers(cwd: string, base: string, tree: string): Promise<string[]> {
  const suspects = await gitFields(
    cwd,
    `${DIFF_TREE} -z --name-only --diff-filter=AM --pickaxe-regex -S ? ? ? --`,
    [`^(<{${USUAL_MARKER_SIZE},}|>{${USUAL_MARKER_SIZE},}) `, base, tree],
  )
  if (suspects.length === 0) return []
  const input = nulSeparated(suspects)
  const attributes = await gitFields(cwd, 'check-attr -z --stdin conflict-marker-size', [], { input })
  const marked = await Promise.all(
    suspects.map(async (path, at) => {
      const size = Number(attributes[3 * at + 2]) || USUAL_MARKER_SIZE
      return new RegExp(`^(<{${size}}|>{${size}}) `, 'm').test(await readFile(join(cwd, path), 'latin1'))
    }),
  )
  return suspects.filter((_, at) => marked[at])
}
