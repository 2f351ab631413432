/** By a line's `keyOf`: the end of each span and then its style. Flat numbers leave a worker fastest. */
export type Colours = Map<number, number[]>

/** A style is an index in this list, which goes by highlight.js's scopes. */
export const SYNTAX = [
  { scopes: /-subst/, className: '' },
  { scopes: /-(keyword|literal|name|selector-tag|section|meta)\b/, className: 'text-review' },
  { scopes: /-(string|regexp|number|link|code)\b/, className: 'text-working' },
  { scopes: /-(comment|quote)\b/, className: 'text-muted' },
]

/** Added to the style of the words that differ between a line and its twin. */
export const CHANGED = 16
