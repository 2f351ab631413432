/** Writes to the log, without secrets. `echo` repeats it on stderr. */
export async function writeError(parts: unknown[], echo: boolean): Promise<void> {
  try {
    const entry = await (await import('../diagnostics/log.ts')).writeLog(parts)
    if (echo) console.warn(entry)
  } catch {
    // A failure here would be logged in turn, without end.
  }
}

/** When the CLI starts the app, stderr is a file with no limit, so only a terminal gets an echo. */
export function logError(...parts: unknown[]): void {
  void writeError(parts, process.stderr.isTTY)
}
