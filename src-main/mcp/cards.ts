import type { Entry, EntryDetail, EntryLink } from '#shared/tree.ts'

type Line = string | false | null

function labelled(label: string, text: string): Line {
  return text && `${label}: ${text}`
}

function links(label: string, list: EntryLink[]): Line {
  const each = list.map(({ key, status }) => (status === 'active' ? key : `${key} [${status ?? 'missing'}]`))
  return labelled(`${label} (${list.length})`, each.join(', '))
}

function featureLines({ entry, uses, usedBy, workflows }: EntryDetail): Line[] {
  const symbols = entry.symbols.map(({ name, location }) => (location ? `${name} (${location})` : name))
  return [
    labelled('Files', entry.files.join(', ')),
    labelled('Symbols', symbols.join(', ')),
    labelled('No longer in the code', [...entry.gone.files, ...entry.gone.symbols].join(', ')),
    labelled('Uses', uses.map(({ key }) => key).join(', ')),
    links('Used by', usedBy),
    links('Workflows', workflows),
    labelled('Desc', entry.description),
    labelled('Tech', entry.technicalNotes),
    labelled('Commits', entry.commits.join(', ')),
  ]
}

function workflowLines({ entry, uses, readiness }: EntryDetail): Line[] {
  return [
    labelled('Description', entry.description),
    labelled('Purpose', entry.purpose),
    entry.steps.length > 0 && ['Steps:', ...entry.steps.map((step, at) => `  ${at + 1}. ${step}`)].join('\n'),
    links('Depends on', uses),
    labelled('Readiness', readiness),
    labelled('Mermaid', entry.mermaid),
  ]
}

/** An entry as an agent reads it. Nothing is cut, because an agent writes a list back whole. */
export function cardOf(detail: EntryDetail): string {
  const { entry, children } = detail
  return [
    `${entry.key} [${entry.status}] [${entry.beingModified}]`,
    entry.importantMessage && `⚠️ ${entry.importantMessage}`,
    labelled('Name', entry.name),
    ...(entry.kind === 'feature' ? featureLines(detail) : workflowLines(detail)),
    labelled('Parent', entry.parentKey ?? ''),
    links('Children', children),
    labelled('Confidence', entry.confidence),
  ]
    .filter(Boolean)
    .join('\n')
}

/** A search result, in the field names of Feature Tree. */
export function hitOf({ key, name, status, parentKey, kind, uses, confidence }: Entry): object {
  return {
    id: key,
    name,
    status,
    parent_id: parentKey,
    ...(kind === 'feature' && uses.length > 0 && { uses_count: uses.length }),
    ...(confidence && { confidence }),
  }
}
