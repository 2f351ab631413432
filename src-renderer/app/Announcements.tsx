import { type ReactElement, useEffect, useState } from 'react'
import type { Change } from '#shared/change.ts'

function newsOf(change: Change): string[] {
  if (change.topic === 'attention')
    return [`Task ${change.card.number} awaits your ${change.card.decision ? 'answer' : 'review'}.`]
  if (change.topic !== 'task' || !change.moved || change.card.status !== 'done') return []
  return [`Task ${change.card.number} has ${change.card.landedCommit ? 'landed' : 'ended'}.`]
}

/** Tells a screen reader when a task needs a person or is done, whichever screen is open. */
export function Announcements(): ReactElement {
  const [news, setNews] = useState({ text: '', count: 0 })
  useEffect(
    () =>
      window.forge.subscribe((changes) => {
        const text = [...new Set(changes.flatMap(newsOf))].join(' ')
        if (text) setNews(({ count }) => ({ text, count: count + 1 }))
      }),
    [],
  )
  return (
    <p aria-live="polite" className="sr-only">
      {/* A new element is spoken even if it has the last one's words. */}
      <span key={news.count}>{news.text}</span>
    </p>
  )
}
