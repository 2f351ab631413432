import { Notification } from 'electron'
import type { Change } from '#shared/change.ts'
import icon from '../../build/icons/tray-idle.png?asset'
import { plain } from '../cli/output.ts'
import type { Forge } from '../forge.ts'
import { isQuitting } from './quit.ts'
import type { MainWindow } from './window.ts'

/** How long news is gathered before a notification tells of it. */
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
  return `#${card.number} ${plain(card.title)}`
}

function reasonOf({ card: { decision }, text }: Attention): string {
  const subject = decision?.kind === 'permission' && decision.detail?.split('\n', 1)[0]
  return subject ? `${text}: ${subject.slice(0, MAX_SUBJECT_CHARS).toWellFormed()}` : text
}

/** Calls the person back for whatever needs them and is not on screen, with one notification at a time. */
export function notifyOfAttention(forge: Forge, window: MainWindow): void {
  const burst = new Map<number, Attention>()
  /** What the notification that is up tells of. The next one replaces it, and so tells of these too. */
  let told = new Map<number, Attention>()
  let current: Notification | undefined
  let timer: NodeJS.Timeout | undefined

  function withdraw(): void {
    const notification = current
    current = undefined
    told.clear()
    notification?.close()
  }

  function notify(): void {
    const unseen = (some: Iterable<Attention>): Attention[] =>
      [...some].filter(({ card }) => !window.displays(card))
    const hasNews = unseen(burst.values()).length > 0
    const all = unseen(new Map([...told, ...burst]).values())
    burst.clear()
    timer = undefined
    if (!hasNews || isQuitting()) return
    const only = all.length === 1 ? all[0] : undefined
    const notification = new Notification({
      title: only ? nameOf(only) : `${all.length} tasks wait for you`,
      body: asText(only ? plain(reasonOf(only)) : all.slice(-MAX_LINES).map(nameOf).join('\n')),
      icon,
    })
    notification.on('click', () => {
      withdraw()
      window.reveal(only?.card ?? null)
    })
    notification.on('close', () => {
      if (current === notification) told.clear()
    })
    withdraw()
    current = notification
    told = new Map(all.map((attention) => [attention.card.id, attention]))
    notification.show()
  }

  forge.subscribe((changes) => {
    for (const change of changes) {
      if (change.topic === 'attention' && !window.displays(change.card)) {
        burst.set(change.card.id, change)
        timer ??= setTimeout(notify, BURST_MS)
      } else if (change.topic === 'task' && !['needs_you', 'review'].includes(change.card.status)) {
        burst.delete(change.card.id)
        if (told.delete(change.card.id) && told.size === 0) withdraw()
      }
    }
  })
}
