import type { Card } from '#shared/task.ts'
import { navigate } from '../app/route.ts'
import { act } from '../data/client.ts'

export function showTerminal({ id, projectId }: Card, key: string): void {
  navigate({ screen: 'task', projectId, taskId: id, tab: 'terminal', terminal: key })
}

export function openShell(card: Card): void {
  act('terminal.open', { taskId: card.id, kind: 'shell' }, (key) => showTerminal(card, key))
}
