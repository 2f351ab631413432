import type { z } from 'zod'
import type { Change } from '../change.ts'
import { autopilotMethods } from './autopilot.ts'
import { diagnosticsMethods } from './diagnostics.ts'
import { diffMethods } from './diffs.ts'
import { githubMethods } from './github.ts'
import { insightMethods } from './insights.ts'
import { lifecycleMethods } from './lifecycle.ts'
import { mcpMethods } from './mcp.ts'
import { id, line, scriptable, takes, text } from './method.ts'
import { projectMethods } from './projects.ts'
import { reviewMethods } from './reviews.ts'
import { searchMethods } from './search.ts'
import { taskMethods } from './tasks.ts'
import { transferMethods } from './transfer.ts'
import { treeMethods } from './tree.ts'

/** The methods that need Electron. */
const desktopMethods = {
  'desktop.pickFolder': takes({}).returns<string | null>(),
  /** Asks where to save the text, and gives that path, or null if the person cancels. */
  'desktop.saveText': takes({ name: line, pieces: text(2 ** 28).array() }).returns<string | null>(),
  /** Says which task or inbox is on screen, so that no notification repeats it. */
  'desktop.showing': takes({ projectId: id.nullable(), taskId: id.nullable(), screen: line }).returns(),
  /** Shows the window, on the repository that holds the folder if one does. */
  'desktop.open': takes({ folder: line.optional() }, scriptable).returns(),
  /** Gives a script the id of the process to wait for. From the window, it asks first if agents are at work. */
  'desktop.quit': takes({}, scriptable).returns<number>(),
}

/** Every way into Forge: a method's name, the schema of its input and the type of its result. */
export const contract = {
  ...projectMethods,
  ...taskMethods,
  ...reviewMethods,
  ...diffMethods,
  ...githubMethods,
  ...treeMethods,
  ...searchMethods,
  ...mcpMethods,
  ...lifecycleMethods,
  ...autopilotMethods,
  ...transferMethods,
  ...insightMethods,
  ...diagnosticsMethods,
  ...desktopMethods,
}

export type MethodName = keyof typeof contract
export type DesktopMethod = keyof typeof desktopMethods

/** What a caller passes. */
export type Input<M extends MethodName> = z.input<(typeof contract)[M]['input']>
/** What the handler gets. */
export type Parsed<M extends MethodName> = z.output<(typeof contract)[M]['input']>
export type Result<M extends MethodName> = NonNullable<(typeof contract)[M]['result']>[0]

export type Reply = { ok: true; value: unknown } | { ok: false; message: string }

/** What the preload script gives the renderer as `window.forge`. */
export interface Bridge {
  call(method: string, input: unknown): Promise<Reply>
  subscribe(listener: (changes: Change[]) => void): () => void
}
