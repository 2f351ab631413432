import { z } from 'zod'
import { Problem } from '#shared/problem.ts'

const MAX_LABEL_CHARS = 200

/** Who uses a tool. An outside client has no task and no role. */
export interface Caller {
  projectId: number
  taskId: number | null
  role: string | null
}

interface Definition<Shape extends z.ZodRawShape> {
  name: string
  description: string
  input: Shape
  /** It changes nothing. Reviewers get no other tools, unless `offered` says so. */
  reads?: boolean
  /** Who has the tool, in place of the rule above. */
  offered?: (caller: Caller) => boolean
  /** The call as the activity shows it, such as "Looked up AUTH.login". */
  label?: (input: z.output<z.ZodObject<Shape>>) => string
  /** Runs in a transaction up to its first `await`. A thrown Problem becomes an error result. */
  run: (input: z.output<z.ZodObject<Shape>>, caller: Caller) => string | Promise<string>
  /** Hears of input that the schema refused. */
  onInvalid?: (caller: Caller, reason: string) => void
}

export interface Tool {
  name: string
  description: string
  schema: z.ZodObject
  reads: boolean
  offered(caller: Caller): boolean
  /** Gives the call to make, or throws a Problem that says what is wrong with the input. */
  accept(input: unknown, caller: Caller): { label: string; run: () => string | Promise<string> }
}

export interface McpPrompt {
  name: string
  description: string
  arguments?: { name: string; description?: string; required?: boolean }[]
  text(args: Record<string, string | undefined>): string
}

export function mayWrite({ role }: Caller): boolean {
  return role !== 'reviewer'
}

export function defineTool<Shape extends z.ZodRawShape>(definition: Definition<Shape>): Tool {
  const { name, description, reads = false } = definition
  const schema = z.object(definition.input)
  return {
    name,
    description,
    schema,
    reads,
    offered: definition.offered ?? ((caller) => reads || mayWrite(caller)),
    accept(input, caller) {
      const parsed = schema.safeParse(input)
      if (parsed.success) {
        const label = (definition.label?.(parsed.data) ?? `Called ${name}`).slice(0, MAX_LABEL_CHARS)
        return { label, run: () => definition.run(parsed.data, caller) }
      }
      const reason = z.prettifyError(parsed.error)
      definition.onInvalid?.(caller, reason)
      throw new Problem(reason)
    },
  }
}
