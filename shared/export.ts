/** A piece of an export. The next is asked for with `last`, the number of its last task, unless that is null. */
export interface ExportPage {
  text: string
  last: number | null
}

/** The whole text, piece by piece. Tens of megabytes in one reply would hold the main process up. */
export async function* exportedText(
  read: (afterNumber: number) => Promise<ExportPage>,
): AsyncGenerator<string> {
  for (let after: number | null = 0; after !== null;) {
    const { text, last } = await read(after)
    yield text
    after = last
  }
}
