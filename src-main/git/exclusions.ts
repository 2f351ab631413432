/** An entry of an exclude list without its final slash, so that `node_modules/` also covers a link. */
export function bareName(entry: string): string {
  return entry.replace(/\/$/, '')
}

/** A function that gives the excluded file or folder which covers a path, if there is one. */
export function exclusionOf(exclude: string[]): (path: string) => string | undefined {
  const names = new Set(exclude.map(bareName))
  return (path) => {
    for (let end = path.indexOf('/'); end > 0; end = path.indexOf('/', end + 1)) {
      if (names.has(path.slice(0, end))) return path.slice(0, end)
    }
    return names.has(path) ? path : undefined
  }
}
