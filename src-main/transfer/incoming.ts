import { z } from 'zod'
import { line, prose } from '#shared/contract/method.ts'
import { title } from '#shared/contract/tasks.ts'

/** A task as another tool describes it. */
export const Incoming = z.object({
  /** Its id where it comes from, such as `SHOP-12` or an issue's address. Empty if it has none that lasts. */
  source: line,
  /** The name by which the others in the same import refer to it. */
  label: line,
  title,
  goal: prose,
  criteria: z.array(line.min(1)).max(100),
  /** The labels of those that must land first. */
  after: z.array(line).max(200),
  /** It is finished or cancelled where it comes from. */
  closed: z.boolean(),
})

export type IncomingTask = z.output<typeof Incoming>
