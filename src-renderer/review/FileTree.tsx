import { useVirtualizer } from '@tanstack/react-virtual'
import { clsx } from 'clsx'
import {
  Check,
  File,
  FileMinus,
  FilePlus,
  FileSymlink,
  Folder,
  FolderOpen,
  MessageSquare,
  ShieldAlert,
} from 'lucide-react'
import { type ReactElement, useDeferredValue, useEffect, useMemo, useRef, useState } from 'react'
import { Spelled } from './CodeText.tsx'
import { type ReviewFile, treeOf } from './files.ts'
import { jumpTo, useView } from './view.ts'

const ROW_HEIGHT = 28
const INDENT = 12

const ICONS = { added: FilePlus, deleted: FileMinus, modified: File, renamed: FileSymlink }

function FileName({ file, name }: { file: ReviewFile; name: string }): ReactElement {
  const Icon = ICONS[file.change]
  const deleted = file.change === 'deleted'
  return (
    <>
      <Icon aria-label={file.change} className={deleted ? 'text-fail' : 'text-muted'} />
      <span
        className={clsx('flex-1 truncate', deleted ? 'text-fail line-through' : file.viewed && 'text-muted')}
      >
        <Spelled text={name} />
      </span>
      {file.sensitive && <ShieldAlert aria-label="sensitive" className="text-needs" />}
      {file.comments.some(({ state }) => state !== 'resolved') && (
        <MessageSquare aria-label="has comments" className="text-review" />
      )}
      {file.viewed && <Check aria-label="viewed" className="text-pass" />}
    </>
  )
}

const NONE: ReviewFile[] = []

export function FileTree({ files: latest = NONE }: { files?: ReviewFile[] }): ReactElement {
  // The diff is drawn first.
  const files = useDeferredValue(latest)
  const scroller = useRef<HTMLElement>(null)
  const [closed, setClosed] = useState<string[]>([])
  const entries = useMemo(() => treeOf(files, closed), [files, closed])
  const current = useView((view) => view.current)
  // oxlint-disable-next-line react/incompatible-library -- The React Compiler is not in use.
  const list = useVirtualizer({
    count: entries.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    paddingStart: 8,
    paddingEnd: 8,
    overscan: 3,
  })
  const at = entries.findIndex(({ path }) => path === current)
  useEffect(() => {
    if (at >= 0) list.scrollToIndex(at)
  }, [at, list])
  return (
    <nav
      ref={scroller}
      aria-label="Changed files"
      className="w-48 shrink-0 overflow-y-auto border-r px-2 contain-strict 2xl:w-64"
    >
      <div className="relative" style={{ height: list.getTotalSize() }}>
        {list.getVirtualItems().map(({ index, start }) => {
          const entry = entries[index]
          if (!entry) return null
          const { path, name, depth, file } = entry
          const open = !closed.includes(path)
          const Icon = open ? FolderOpen : Folder
          return (
            <button
              key={path}
              type="button"
              title={path}
              aria-current={index === at}
              aria-expanded={file ? undefined : open}
              className={clsx(
                'absolute flex h-7 w-full items-center gap-1.5 rounded-md pr-1.5 text-left hover:bg-sunken',
                index === at && 'bg-sunken font-medium',
              )}
              style={{ top: start, paddingLeft: 6 + depth * INDENT }}
              onClick={() => {
                if (file) jumpTo({ path })
                else setClosed(open ? [...closed, path] : closed.filter((other) => other !== path))
              }}
            >
              {file ? (
                <FileName file={file} name={name} />
              ) : (
                <>
                  <Icon className="text-muted" />
                  <span className="truncate">
                    <Spelled text={name} />
                  </span>
                </>
              )}
            </button>
          )
        })}
      </div>
    </nav>
  )
}
