import { clsx } from 'clsx'
import type { ReactElement, ReactNode } from 'react'
import type { Attachment } from '#shared/agent.ts'
import { FileChips } from '../editor/attachments.tsx'

interface MessageProps {
  heading: string
  text: string
  attachments: Attachment[]
  aside: ReactNode
  queued?: boolean
}

/** What the person wrote to the agent, exactly as typed. */
export function Message({ heading, text, attachments, aside, queued }: MessageProps): ReactElement {
  return (
    <div
      className={clsx(
        'flex flex-col gap-0.5 rounded-lg px-3 py-2',
        queued ? 'border border-dashed' : 'bg-sunken',
      )}
    >
      <div className="flex justify-between gap-2 text-sm text-muted">
        <span>{heading}</span>
        {aside}
      </div>
      <p tabIndex={0} className="max-h-72 overflow-y-auto wrap-anywhere whitespace-pre-wrap">
        {text}
      </p>
      <FileChips files={attachments} />
    </div>
  )
}
