import { powerSaveBlocker } from 'electron'
import type { Forge } from '../forge.ts'

/** Keeps the machine from sleeping, though not its screen, while an autopilot night runs. */
export function keepAwakeForNights(forge: Forge): void {
  let blocker: number | undefined
  const follow = async (): Promise<void> => {
    const { nightRunning } = await forge.read('overview', {})
    if (nightRunning) blocker ??= powerSaveBlocker.start('prevent-app-suspension')
    else if (blocker !== undefined) {
      powerSaveBlocker.stop(blocker)
      blocker = undefined
    }
  }
  forge.subscribe((changes) => {
    const concerned = changes.some(
      (change) =>
        change.topic === 'projects' || (change.topic === 'task' && change.card.kind === 'autopilot'),
    )
    if (concerned) void follow()
  })
  void follow()
}
