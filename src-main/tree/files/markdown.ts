import { type Entry, type EntryKind, nest, type TreeNode } from '#shared/tree.ts'
import { inSlices } from '../../store/slices.ts'
import { eachEntry } from '../entries.ts'

const NOTICE = '> Forge writes this file. If you edit it, Forge stops updating it until you delete it.'

function section(entry: Entry): string {
  const { name, purpose, description, technicalNotes, steps, mermaid } = entry
  const facts = {
    Status: [entry.status],
    [entry.kind === 'feature' ? 'Uses' : 'Depends on']: entry.uses,
    Symbols: entry.symbols.map((symbol) => symbol.name),
    Files: entry.files,
    Commits: entry.commits,
  }
  const bullets = Object.entries(facts).flatMap(([label, items]) =>
    items.length > 0 ? `- **${label}:** ${items.join(', ')}` : [],
  )
  const parts = [
    `**${name}**`,
    purpose && `*${purpose}*`,
    description,
    technicalNotes,
    steps.map((step, at) => `${at + 1}. ${step}`).join('\n'),
    bullets.join('\n'),
    mermaid && `\`\`\`mermaid\n${mermaid}\n\`\`\``,
  ]
  return parts.filter(Boolean).join('\n\n')
}

/** FEATURES.md or WORKFLOWS.md, without what is archived. */
export async function markdownOf(projectId: number, kind: EntryKind): Promise<string> {
  const rows: { key: string; parentKey: string | null; text: string }[] = []
  await inSlices(eachEntry(projectId, kind), (entry) => {
    if (entry.status !== 'archived')
      rows.push({ key: entry.key, parentKey: entry.parentKey, text: section(entry) })
  })
  const parts = [kind === 'feature' ? '# Features' : '# Workflows', NOTICE]
  const add = ({ key, row, children }: TreeNode<(typeof rows)[number]>, level: number): void => {
    parts.push(`${'#'.repeat(Math.min(level, 6))} ${key}`, ...(row ? [row.text] : []))
    for (const child of children) add(child, level + 1)
  }
  for (const root of nest(rows)) add(root, 2)
  return `${parts.join('\n\n')}\n`
}
