import { Download, ListTree, Plus, Route, ScanSearch } from 'lucide-react'
import type { ReactElement } from 'react'
import { useRead } from '../data/client.ts'
import { OpenSkills } from '../skills/OpenSkills.tsx'
import { showSkill } from '../skills/SkillDialog.tsx'
import { Button } from '../ui/Button.tsx'
import { Empty } from '../ui/layout.tsx'
import { Keys } from '../ui/shortcuts.tsx'
import { addEntry, type Tree } from './entryActions.tsx'
import { showImport } from './ImportDialog.tsx'

const KINDS = {
  feature: {
    icon: ListTree,
    means: 'A feature is one thing that the code does, with its files and what it uses.',
  },
  workflow: {
    icon: Route,
    means: 'A workflow is a user’s journey, with its steps and the features that it depends on.',
  },
}

const KEYS = { '↑ ↓': 'Choose', '← →': 'Fold', '/': 'Search', a: 'Add', e: 'Edit', m: 'Move', '.': 'More' }

export function NoEntry({ entryKey, ...tree }: Tree & { entryKey: string | undefined }): ReactElement {
  const { icon, means } = KINDS[tree.kind]
  if (entryKey !== undefined) {
    return (
      <Empty icon={icon} title={entryKey}>
        <p>No {tree.kind} has this key. Add one to give it a name and a description.</p>
        <Button icon={Plus} onClick={() => addEntry(tree, { key: entryKey })}>
          Add it
        </Button>
      </Empty>
    )
  }
  return (
    <Empty icon={icon} title={`Choose a ${tree.kind}`}>
      <p>{means}</p>
      <p className="mt-2 flex flex-wrap justify-center gap-x-3 gap-y-1 text-sm">
        {Object.entries(KEYS).map(([keys, does]) => (
          <span key={keys}>
            <span className="rounded border px-1 text-text">
              <Keys keys={keys} />
            </span>{' '}
            {does}
          </span>
        ))}
      </p>
    </Empty>
  )
}

export function EmptyTree(tree: Tree): ReactElement {
  const { projectId, kind } = tree
  const importable = useRead('tree.state', { projectId }).data?.importable
  return (
    <Empty icon={KINDS[kind].icon} title={`No ${kind}s yet`}>
      <p>{KINDS[kind].means} Agents read this map before they work, and landing keeps it true.</p>
      <div className="mt-2 flex gap-2">
        {importable && (
          <Button look="primary" icon={Download} onClick={() => showImport(projectId)}>
            Import .feat-tree
          </Button>
        )}
        <Button
          look={importable ? 'plain' : 'primary'}
          icon={ScanSearch}
          onClick={() => showSkill(projectId, 'bootstrap')}
        >
          Bootstrap from the code
        </Button>
        <Button icon={Plus} onClick={() => addEntry(tree)}>
          Add a first {kind}
        </Button>
      </div>
      <div className="mt-4 w-full text-text">
        <OpenSkills projectId={projectId} />
      </div>
    </Empty>
  )
}
