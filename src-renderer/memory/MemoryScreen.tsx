import { clsx } from 'clsx'
import { FileText, Plus } from 'lucide-react'
import { type ReactElement, useState } from 'react'
import { type Memory, USUAL_MEMORIES } from '#shared/tree.ts'
import { navigate } from '../app/route.ts'
import { useRead } from '../data/client.ts'
import { Button } from '../ui/Button.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import { Field, Input } from '../ui/fields.tsx'
import { Badge, TopBar } from '../ui/layout.tsx'
import { useShortcut } from '../ui/shortcuts.tsx'
import { useEdits } from './draft.ts'
import { MemoryPage } from './MemoryPage.tsx'
import { memoryId, titleOf } from './names.ts'

function NewMemory({
  onName,
  onClose,
}: {
  onName: (name: string) => void
  onClose: () => void
}): ReactElement {
  const [name, setName] = useState('')
  return (
    <Dialog
      title="New memory"
      onClose={onClose}
      submit={{
        label: 'Write it',
        run: async () => onName(name.trim()),
        disabled: !/^[^./\\][^/\\]*$/.test(name.trim()),
      }}
    >
      <Field label="Name" hint="It is also the name of the exported file: no slash, and no dot in front.">
        <Input autoFocus maxLength={200} value={name} onChange={({ target }) => setName(target.value)} />
      </Field>
    </Dialog>
  )
}

/** `selected` is a memory's name, or for a task's handoff what `memoryId` gives. */
export function MemoryScreen({
  projectId,
  selected = 'context',
}: {
  projectId: number
  selected?: string
}): ReactElement {
  const stored = useRead('memory.list', { projectId }, { throwOnError: true }).data
  const conflicts =
    useRead('conflict.list', { projectId }).data?.filter(({ kind }) => kind === 'memory') ?? []
  const edits = useEdits((all) => all[projectId]) ?? {}
  const [naming, setNaming] = useState(false)
  const select = (name: string): void => navigate({ screen: 'memory', projectId, name })
  useShortcut('c', () => setNaming(true))

  const unsaved = Object.keys(edits).filter((name) => edits[name])
  const memories = new Map<string, Memory>([
    ...[...USUAL_MEMORIES, ...conflicts.map(({ key }) => key)].map(unwritten),
    ...(stored ?? []).map((memory) => [memoryId(memory), memory] as const),
  ])
  for (const name of [...unsaved, selected]) if (!memories.has(name)) memories.set(...unwritten(name))
  const shown = memories.get(selected)
  const clashesOf = ({ name, task }: Memory): typeof conflicts =>
    conflicts.filter(({ key }) => !task && key === name)
  return (
    <>
      <TopBar>
        <h1 className="font-semibold">Memory</h1>
        <span className="flex-1 truncate text-muted">What agents know beyond the code</span>
        <Button icon={Plus} keys="c" onClick={() => setNaming(true)}>
          New memory
        </Button>
      </TopBar>
      <div className="flex min-h-0 flex-1">
        <nav
          aria-label="Memories"
          className="flex w-64 shrink-0 flex-col gap-0.5 overflow-y-auto border-r p-2.5"
        >
          {[...memories].map(([id, memory]) => (
            <button
              key={id}
              type="button"
              aria-current={id === selected}
              onClick={() => select(id)}
              className={clsx(
                'flex h-7 shrink-0 items-center gap-2 rounded-md px-2 text-left hover:bg-sunken',
                id === selected && 'bg-sunken font-medium',
                !memory.text && 'text-muted',
              )}
            >
              <FileText className="text-muted" />
              <span className="flex-1 truncate">{titleOf(memory)}</span>
              {clashesOf(memory).length > 0 && <Badge tone="needs">Conflict</Badge>}
              {edits[id] && <Badge>Unsaved</Badge>}
            </button>
          ))}
        </nav>
        {stored && shown && (
          <MemoryPage key={selected} projectId={projectId} memory={shown} conflicts={clashesOf(shown)} />
        )}
      </div>
      {naming && <NewMemory onName={select} onClose={() => setNaming(false)} />}
    </>
  )
}

function unwritten(name: string): [string, Memory] {
  return [name, { name, text: '', task: null, updatedAt: 0 }]
}
