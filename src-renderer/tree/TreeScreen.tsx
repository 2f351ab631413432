import { Ellipsis, Lightbulb, ListPlus, Plus } from 'lucide-react'
import type { ReactElement } from 'react'
import type { EntryKind } from '#shared/tree.ts'
import { useRead } from '../data/client.ts'
import { showNewFeature } from '../iteration/dialogs.tsx'
import { showSkill } from '../skills/SkillDialog.tsx'
import { Button, IconButton } from '../ui/Button.tsx'
import { Divider } from '../ui/Divider.tsx'
import { TopBar } from '../ui/layout.tsx'
import { Menu } from '../ui/Menu.tsx'
import { useShortcut } from '../ui/shortcuts.tsx'
import { Browser } from './Browser.tsx'
import { ConflictBanner } from './conflicts.tsx'
import { EmptyTree } from './empty.tsx'
import { addEntry } from './entryActions.tsx'
import { EntryPage } from './EntryPage.tsx'
import { FilesBanner } from './FilesBanner.tsx'
import { treeActions } from './treeActions.tsx'

interface TreeScreenProps {
  projectId: number
  kind: EntryKind
  /** The key of the entry on show. */
  selected: string | undefined
}

export function TreeScreen({ projectId, kind, selected }: TreeScreenProps): ReactElement {
  const rows = useRead('tree.outline', { projectId, kind }, { throwOnError: true }).data
  const count = (wanted: string): number | undefined => rows?.filter(({ status }) => status === wanted).length
  // Reading the state also has Forge look for files that are gone.
  const importable = useRead('tree.state', { projectId }, { staleTime: 0 }).data?.importable ?? false
  const add = (): void => addEntry({ projectId, kind })
  useShortcut('a', add)
  useShortcut('n', () => showNewFeature(projectId), kind === 'feature')
  return (
    <>
      <TopBar>
        <h1 className="font-semibold">{kind === 'feature' ? 'Features' : 'Workflows'}</h1>
        <span className="flex-1 truncate text-muted">
          {!!rows?.length && `${count('active')} active · ${count('planned')} planned`}
        </span>
        <Menu
          items={treeActions(projectId, importable)}
          trigger={<IconButton icon={Ellipsis} label="Tree actions" />}
        />
        <Button icon={Lightbulb} onClick={() => showSkill(projectId, 'brainstorm')}>
          Brainstorm
        </Button>
        <Button icon={ListPlus} keys="a" onClick={add}>
          Add to the tree
        </Button>
        {kind === 'feature' && (
          <Button look="primary" icon={Plus} keys="n" onClick={() => showNewFeature(projectId)}>
            New feature
          </Button>
        )}
      </TopBar>
      <ConflictBanner projectId={projectId} except={selected} />
      {!!rows?.length && <FilesBanner projectId={projectId} />}
      {rows?.length === 0 && <EmptyTree projectId={projectId} kind={kind} />}
      {!!rows?.length && (
        <div className="flex min-h-0 flex-1">
          <Browser projectId={projectId} kind={kind} rows={rows} selected={selected} />
          <Divider pane="tree" side="left" />
          <EntryPage projectId={projectId} kind={kind} entryKey={selected} />
        </div>
      )}
    </>
  )
}
