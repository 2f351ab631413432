import { type ReactElement, useRef } from 'react'
import type { Card } from '#shared/task.ts'
import { call } from '../data/client.ts'
import { clearSent, useDraft } from '../data/drafts.ts'
import { usePending } from '../data/usePending.ts'
import { acceptFiles, AttachButton, FileChips } from '../editor/attachments.tsx'
import { useUploads } from '../editor/uploads.ts'
import { Button } from '../ui/Button.tsx'
import { keysText, onSendingKey, useShortcut } from '../ui/shortcuts.tsx'

export function Composer({ card }: { card: Card }): ReactElement {
  const { id: taskId, facts, status } = card
  const key = `message:${taskId}`
  const [text, setText] = useDraft(key)
  const { uploads, attach, detach } = useUploads(key)
  const [sending, attempt] = usePending()
  const box = useRef<HTMLTextAreaElement>(null)
  useShortcut('m', () => box.current?.focus())

  const canSend = !sending && (text.trim() !== '' || uploads.length > 0)
  const send = (interrupt: boolean): void => {
    if (!canSend) return
    box.current?.focus()
    attempt(async () => {
      await call('task.send', { taskId, text, uploads, interrupt })
      clearSent(key, text)
      detach(...uploads)
    })
  }
  const effect = status === 'review' ? ', to send it back for more work' : ''

  return (
    <div
      className="flex flex-col gap-1 rounded-lg border p-2 has-[textarea:focus]:border-muted"
      {...acceptFiles(attach)}
    >
      <textarea
        ref={box}
        aria-label="Message"
        placeholder={`Message ${card.agent ?? 'the agent'}${effect}…`}
        value={text}
        onChange={(event) => setText(event.target.value)}
        onKeyDown={(event) => onSendingKey(event, () => send(event.shiftKey))}
        className="field-sizing-content max-h-56 resize-none px-1 py-0.5 outline-none"
      />
      <FileChips files={uploads} onRemove={detach} />
      <div className="flex items-center gap-1.5">
        <AttachButton onAdd={attach} />
        <span className="flex-1" />
        {facts.turnRunning && (
          <Button
            look="quiet"
            size="small"
            title={keysText('Mod+Shift+Enter')}
            disabled={!canSend}
            onClick={() => send(true)}
          >
            Interrupt and send
          </Button>
        )}
        <Button size="small" keys="Mod+Enter" disabled={!canSend} onClick={() => send(false)}>
          Send
        </Button>
      </div>
    </div>
  )
}
