import { ListTree } from 'lucide-react'
import type { ReactElement } from 'react'
import type { EntryKind } from '#shared/tree.ts'
import { Empty } from '../ui/layout.tsx'

export function NoEntry({
  kind,
}: {
  projectId: number
  kind: EntryKind
  entryKey: string | undefined
}): ReactElement {
  return <Empty icon={ListTree} title={`Choose a ${kind}`} />
}
