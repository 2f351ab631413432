import type { CodeSymbol, FieldValue } from '#shared/tree.ts'

const IN = ' in '

export function symbolText({ name, location }: CodeSymbol): string {
  return location ? name + IN + location : name
}

export function parseSymbol(line: string): CodeSymbol {
  const [name = line, ...rest] = line.split(IN)
  return { name: name.trim(), location: rest.join(IN).trim() || null }
}

/** A field's value as text, with a line for each item of a list. */
export function textOf(value: FieldValue | undefined): string {
  if (!Array.isArray(value)) return value ?? ''
  return value.map((item) => (typeof item === 'string' ? item : symbolText(item))).join('\n')
}
