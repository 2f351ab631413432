import { isBusy } from '#shared/rules.ts'
import { find, get, update } from '../store/rows.ts'
import type { Rows, Task } from '../store/tables.ts'
import { note } from '../tasks/activity.ts'
import { release } from '../tasks/closing.ts'
import { halt } from '../tasks/commands.ts'
import { dropDependency, editTask } from '../tasks/edit.ts'
import { factsOf, linked } from '../tasks/facts.ts'
import type { NightRow } from './records.ts'

type Before = NonNullable<Rows['nights']['items'][number]['before']>

/** What a night changes about a card that the person picks for it. */
export function settingsOf({ id, instanceId, model, mode, involvement, planFirst }: Task): Before {
  const after = linked(id, 'after').map((link) => link.id)
  return { instanceId, model, mode, involvement, planFirst, after }
}

export function restoreSettings(
  taskId: number,
  { instanceId, model, mode, involvement, planFirst }: Before,
): void {
  editTask(taskId, { mode, involvement, planFirst, instanceId: find('instances', instanceId)?.id ?? null })
  update('tasks', taskId, { model })
}

function giveBack(card: Task, before: Before, { taskId: nightId, items }: NightRow): void {
  if (card.parentId === nightId) {
    const night = get('tasks', nightId)
    // What it landed on the night's branch will not reach the base. Its checkpoint has that work too.
    update('tasks', card.id, { doneAt: null, landedCommit: null })
    release(card, night)
    halt(card.id, 'none')
    restoreSettings(card.id, before)
    note(card.id, 'agent', `Back in To do, as #${night.number} was cancelled`)
  }
  for (const { id } of linked(card.id, 'after'))
    if (!before.after.includes(id) && items.some(({ taskId }) => taskId === id)) dropDependency(card.id, id)
}

/** Puts a cancelled night's picked cards back in To do, each once it has come to rest. Says whether it did any. */
export function giveCardsBack(night: NightRow): boolean {
  const due = night.items.flatMap(({ taskId, before }) => {
    const card = get('tasks', taskId)
    return before && card.intent !== 'cancel' && !isBusy(factsOf(card)) ? { card, before } : []
  })
  if (due.length === 0) return false
  for (const { card, before } of due) giveBack(card, before, night)
  const items = night.items.map((item) =>
    due.some(({ card }) => card.id === item.taskId) ? { ...item, before: undefined } : item,
  )
  update('nights', night.id, { items })
  return true
}
