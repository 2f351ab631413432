import { z } from 'zod'
import type { Question } from '#shared/agent.ts'
import type { Link } from './session.ts'
import { listOf, maybe, questionOf, toolPermission } from './translation.ts'

const text = maybe(z.string())
const Titled = listOf(z.object({ const: z.string(), title: z.string(), description: text }))
const Choices = z.object({ enum: maybe(z.array(z.string())), oneOf: maybe(Titled), anyOf: maybe(Titled) })
const Field = Choices.extend({
  type: text,
  title: text,
  description: text,
  default: z.unknown().optional(),
  items: maybe(Choices),
})
const Form = z.object({
  message: z.string(),
  requestedSchema: z.object({ properties: z.record(z.string(), Field) }),
})

type Field = z.infer<typeof Field>
type Choice = Question['options'][number] & { value: unknown }

function choicesOf(field: Field): Choice[] {
  if (field.type === 'boolean') return [true, false].map((value) => ({ label: value ? 'Yes' : 'No', value }))
  const { oneOf, anyOf, enum: values = [] } = field.items ?? field
  const titled = (oneOf ?? anyOf)?.map(({ title, description, const: value }) => ({
    label: title,
    description,
    value,
  }))
  return titled ?? values.map((value) => ({ label: value, value }))
}

function fieldQuestion(message: string, field: Field): Question {
  const choices = choicesOf(field)
  const options = choices.map(({ label, description }) => ({ label, description }))
  const wording = [...new Set([message, field.description ?? field.title ?? message])].join('\n')
  const recommended = choices.find(({ value }) => value === field.default)?.label
  return { recommended, ...questionOf(wording, options, field.type === 'array') }
}

/** An answer that is none of the choices is the person's own words, and is passed on as it is. */
function valueOf(field: Field, answer: string): unknown {
  const values = choicesOf(field).map(({ value }) => value)
  const labels = fieldQuestion('', field).options.map(({ label }) => label)
  const chosen = (label: string): unknown => values[labels.indexOf(label)] ?? label
  if (field.type === 'array') return (labels.includes(answer) ? [answer] : answer.split(/, ?/)).map(chosen)
  const numeric = (field.type === 'number' || field.type === 'integer') && Number.isFinite(Number(answer))
  return numeric ? Number(answer) : chosen(answer)
}

/**
 * Answers an elicitation, which ACP and MCP define alike, with one question for each field of its form.
 * Anything but a form is shown as a permission for `tool`.
 */
export async function elicit(
  link: Link,
  tool: string,
  params: unknown,
  id: string | number,
): Promise<object> {
  const form = Form.safeParse(params).data
  const fields = Object.entries(form?.requestedSchema.properties ?? {})
  if (!form || fields.length === 0) {
    const verdict = await link.permit(toolPermission(tool, params), id)
    return verdict?.allow ? { action: 'accept', content: {} } : { action: 'decline' }
  }
  const answers = await link.ask(
    fields.map(([, field]) => fieldQuestion(form.message, field)),
    id,
  )
  if (!answers) return { action: 'cancel' }
  const values = fields.map(([name, field], index) => [name, valueOf(field, answers[index] ?? '')])
  return { action: 'accept', content: Object.fromEntries(values) }
}
