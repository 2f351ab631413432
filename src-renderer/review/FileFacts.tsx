import { type ReactElement, type ReactNode, useMemo, useState } from 'react'
import { type ChangedFile, hasBlob, SUBMODULE_MODE, SYMLINK_MODE } from '#shared/diff.ts'
import { shortId } from '#shared/format.ts'
import { useRead } from '../data/client.ts'
import { BRIEFLY } from './reads.ts'

const KINDS: Record<string, string> = {
  '100644': 'a plain file',
  '100755': 'an executable file',
  [SYMLINK_MODE]: 'a symbolic link',
  [SUBMODULE_MODE]: 'a submodule',
}

const IMAGE = /\.(png|jpe?g|gif|webp|avif|bmp|ico|svg)$/i

export function isImage(file: ChangedFile): boolean {
  return IMAGE.test(file.path) && file.oldBlob !== file.newBlob && file.newMode !== SYMLINK_MODE
}

/** What changed that no line shows. */
function factsOf(file: ChangedFile): string[] {
  const { oldMode, newMode, oldBlob, newBlob } = file
  const [was, is] = [KINDS[oldMode], KINDS[newMode]]
  const modes = [oldMode, newMode]
  const commits = [
    oldMode === SUBMODULE_MODE && shortId(oldBlob),
    newMode === SUBMODULE_MODE && shortId(newBlob),
  ]
  return [
    was && is && was !== is && `Was ${was}, and is now ${is}.`,
    !was && newMode === '100755' && 'It is executable.',
    modes.includes(SYMLINK_MODE) && 'The line of a symbolic link is the path that it points to.',
    commits.some(Boolean) &&
      `Submodule commit ${commits.filter(Boolean).join(' → ')}. The changes inside it are not shown here.`,
    file.binary && !isImage(file) && oldBlob !== newBlob && 'Binary file. Its content cannot be shown.',
    oldBlob === newBlob && 'Its content is unchanged.',
    !file.binary && file.added + file.removed === 0 && !(was && is) && 'The file is empty.',
  ].filter((fact) => typeof fact === 'string')
}

function Picture({
  taskId,
  path,
  blob,
  label,
}: {
  taskId: number
  path: string
  blob: string
  label: string
}): ReactElement {
  const { data, error } = useRead('diff.blob', { taskId, blob }, BRIEFLY)
  const [size, setSize] = useState('')
  // The browser tells the other formats by their first bytes. In an img, an SVG can neither run nor fetch.
  const type = /\.svg$/i.test(path) ? 'svg+xml' : 'png'
  const source = useMemo(() => data && `data:image/${type};base64,${data.toBase64()}`, [data, type])
  return (
    <figure className="flex min-w-0 flex-1 flex-col gap-1.5">
      <figcaption className="text-sm text-muted">
        {[label, size, data && `${data.length.toLocaleString('en')} bytes`].filter(Boolean).join(' · ')}
      </figcaption>
      <div className="flex h-52 items-center justify-center rounded-md border bg-[repeating-conic-gradient(var(--color-sunken)_0_25%,transparent_0_50%)] bg-size-[16px_16px] p-2 text-muted">
        {source && (
          <img
            alt={`${label}: ${path}`}
            src={source}
            className="max-h-full"
            onLoad={({ currentTarget }) =>
              setSize(`${currentTarget.naturalWidth} × ${currentTarget.naturalHeight}`)
            }
            onError={() => setSize('not a readable image')}
          />
        )}
        {data === null ? 'Too large to show.' : error?.message}
      </div>
    </figure>
  )
}

export function FileFacts({ taskId, file }: { taskId: number; file: ChangedFile }): ReactNode {
  const facts = factsOf(file)
  return (
    <>
      {facts.length > 0 && <p className="px-3 py-2 text-sm text-muted">{facts.join(' ')}</p>}
      {isImage(file) && (
        <div className="flex gap-3 px-3 py-2">
          {hasBlob(file.oldMode) && (
            <Picture taskId={taskId} path={file.oldPath} blob={file.oldBlob} label="Before" />
          )}
          {hasBlob(file.newMode) && (
            <Picture taskId={taskId} path={file.path} blob={file.newBlob} label="After" />
          )}
        </div>
      )}
    </>
  )
}
