import { Notification } from 'electron'
import type { Change } from '#shared/change.ts'
import icon from '../../build/icons/tray-idle.png?asset'
import type { Forge } from '../forge.ts'
import { isQuitting } from './quit.ts'
import type { MainWindow } from './window.ts'

/** What arrives within this time becomes one notification. */
const BURST_MS = 1000
const MAX_LINES = 4
const MAX_SUBJECT_CHARS = 120

type Attention = Extract<Change, { topic: 'attention' }>

/** Linux desktops read a notification's body, but not its title, as markup. */
function asText(body: string): string {
  if (process.platform !== 'linux') return body
  return body.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;')
}

function nameOf({ card }: Attention): string {
  return `#${card.number} ${card.title}`
}

function reasonOf({ card: { decision }, text }: Attention): string {
  const subject = decision?.kind === 'permission' && decision.detail?.split('\n', 1)[0]
  return subject ? `${text}: ${subject.slice(0, MAX_SUBJECT_CHARS).toWellFormed()}` : text
}

/** Calls the person back for whatever needs them and is not on screen. */
export function notifyOfAttention(forge: Forge, window: MainWindow): void {
  const burst = new Map<number, Attention>()
  /** One for each task, and under null the merged one. A collected notification would lose its click. */
  const shown = new Map<number | null, Notification>()
  let timer: NodeJS.Timeout | undefined

  function withdraw(taskId: number | null): void {
    shown.get(taskId)?.close()
    shown.delete(taskId)
  }

  function notify(): void {
    const all = [...burst.values()].filter(({ card }) => !window.displays(card))
    burst.clear()
    timer = undefined
    if (all.length === 0 || isQuitting()) return
    const only = all.length === 1 ? all[0] : undefined
    const notification = new Notification({
      title: only ? nameOf(only) : `${all.length} tasks wait for you`,
      body: asText(only ? reasonOf(only) : all.slice(0, MAX_LINES).map(nameOf).join('\n')),
      icon,
    })
    notification.on('click', () => window.reveal(only?.card ?? null))
    const key = only?.card.id ?? null
    withdraw(key)
    shown.set(key, notification)
    notification.show()
  }

  forge.subscribe((changes) => {
    for (const change of changes) {
      if (change.topic === 'attention' && !window.displays(change.card)) {
        burst.set(change.card.id, change)
        timer ??= setTimeout(notify, BURST_MS)
      } else if (change.topic === 'task' && !['needs_you', 'review'].includes(change.card.status)) {
        burst.delete(change.card.id)
        withdraw(change.card.id)
      }
    }
  })
}
