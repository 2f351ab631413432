import { z } from 'zod'

export interface Method<Input extends z.ZodType, Result> {
  input: Input
  /** Scripts may call it. The rest, approving and answering among them, is for the window alone. */
  scriptable: boolean
  /** Only carries the type. Outside a tuple, `void` would be lost with the `?`. */
  result?: [Result]
}

/** Declares a method: `takes({ taskId: id }).returns<Card>()`. */
export function takes<Shape extends z.ZodRawShape>(
  shape: Shape,
  { scriptable = false } = {},
): { returns<Result = void>(): Method<z.ZodObject<Shape>, Result> } {
  return { returns: () => ({ input: z.object(shape), scriptable }) }
}

export const scriptable = { scriptable: true }

export const id = z.int().positive()
export const ofTask = { taskId: id }
export const ofProject = { projectId: id }

/** No program can be handed a NUL, and git refuses one in a message. */
export const text = (maxChars: number): z.ZodString =>
  z
    .string()
    .max(maxChars)
    .refine((value) => !value.includes('\0'), 'It must not contain a NUL character')

export const line = text(4096).trim()
export const prose = text(200_000)
export const objectId = z.string().regex(/^([0-9a-f]{40}|[0-9a-f]{64})$/)
