import { queries, readOf } from '../data/client.ts'
import { hasLines } from './FileFacts.tsx'
import { foldReason } from './files.ts'
import { filesRead, hunksRead, openingOf } from './reads.ts'

/** As many as usually fill the first screen. */
const FIRST_OPENED = 4

/** Asks for the first screen of a task's diff. Left to the components, each read would wait for a render. */
export async function readAhead(taskId: number): Promise<void> {
  void queries.prefetchQuery(readOf('viewed.list', { taskId }))
  void queries.prefetchQuery(readOf('comment.list', { taskId }))
  const sheet = await queries.fetchQuery(readOf('review.sheet', { taskId }))
  if (!sheet) return
  const files = await queries.fetchQuery(filesRead(taskId, openingOf(sheet.candidate)))
  const shown = files.filter((file) => hasLines(file) && !foldReason(file))
  for (const file of shown.slice(0, FIRST_OPENED)) void queries.prefetchQuery(hunksRead(taskId, file))
}
