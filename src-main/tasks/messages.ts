import type { Attachment } from '#shared/agent.ts'
import { touch } from '../store/feed.ts'
import { insert, ofTask, update } from '../store/rows.ts'
import { all } from '../store/store.ts'
import type { Message } from '../store/tables.ts'

/** It goes with the next turn, whenever that is, but asks for none and so holds up no review. */
export const REWOUND =
  'The person restored an earlier checkpoint, so some of your edits are undone. Read the files again before you go on.'

export function messagesForNextTurn(taskId: number): Message[] {
  return all(ofTask('messages', taskId).where('turnId', 'is', null).orderBy('id'))
}

/** The messages that ask for a turn. */
export function unsentMessages(taskId: number): Message[] {
  return messagesForNextTurn(taskId).filter(({ from, text }) => from !== 'forge' || text !== REWOUND)
}

/** Leaves a message for the agent's next turn, which starts as soon as the task can go on. */
export function tellAgent(
  taskId: number,
  from: Message['from'],
  text: string,
  attachments: Attachment[] = [],
): void {
  insert('messages', { taskId, from, text, attachments })
  update('tasks', taskId, from === 'person' ? { intent: 'start', fixAttempts: 0 } : { intent: 'start' })
  touch(taskId)
}

/** Asks for a turn with nothing new to say: the first one, or one that carries on. */
export function askForTurn(taskId: number): void {
  tellAgent(taskId, 'forge', '')
}
