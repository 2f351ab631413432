import type { EntryFields } from '#shared/tree.ts'
import { distinct } from './merge.ts'

type Located = Partial<Pick<EntryFields, 'files' | 'symbols'>>

export function withPaths<Fields extends Located>(fields: Fields, move: (path: string) => string): Fields {
  const { files, symbols } = fields
  const moved = symbols?.map(({ name, location }) => ({ name, location: location && move(location) }))
  return {
    ...fields,
    ...(files && { files: distinct(files.map(move)) }),
    ...(moved && { symbols: distinct(moved) }),
  }
}

/** Spells each path as git does: from the top of the first of the checkouts that holds it. */
export function withRelativePaths<Fields extends Located>(
  fields: Fields,
  roots: (string | undefined)[],
): Fields {
  return withPaths(fields, (path) => {
    const root = roots.find((one) => one && path.startsWith(`${one}/`))
    return path.slice(root ? root.length + 1 : 0).replaceAll(/^(\.\/)+|\/$/g, '') || path
  })
}
