import type { ActivityItem } from './activity.ts'
import type { PreflightResult } from './autopilot.ts'
import type { Card, Doing } from './task.ts'

/** What the native menus can ask of the window. */
export type AppCommand =
  | 'palette'
  | 'newTask'
  | 'addProject'
  | 'inbox'
  | 'settings'
  | 'back'
  | 'forward'
  | 'shortcuts'

/** What the change feed says after a commit. */
export type Change =
  /** Some record of the task changed. `moved`: so did its column, its place or its text. */
  | { topic: 'task'; card: Card; moved: boolean }
  /** Something new needs a person. */
  | { topic: 'attention'; card: Card; text: string }
  /** Forge itself cannot go on until a person has done what the text says. */
  | { topic: 'trouble'; text: string }
  | { topic: 'command'; command: AppCommand }
  | { topic: 'clone'; stage: string; percent: number }
  | { topic: 'activity'; taskId: number; items: ActivityItem[] }
  | { topic: 'doing'; taskId: number; doing: Doing }
  /** Output of a terminal that the window is attached to. */
  | { topic: 'terminal'; key: string; text: string }
  /** How far autopilot's pre-flight has come. */
  | { topic: 'preflight'; results: PreflightResult[]; pending: string[] }
  /** The tray or a notification asks the window to show a task, or with null the inbox. */
  | { topic: 'reveal'; task: Pick<Card, 'id' | 'projectId' | 'status' | 'decision'> | null }
  /** `forge` was run in a repository, which is this project or, with null, none yet. */
  | { topic: 'open'; folder: string; projectId: number | null }
  /** An entry, memory, proposal or conflict of the project changed, or a task of one of its features. */
  | { topic: 'tree'; projectId: number }
  | { topic: 'projects' | 'agents' | 'storage' | 'search' | 'diagnostics' }
