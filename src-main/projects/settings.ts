import { type AppSettings, DEFAULT_APP_SETTINGS, type ProjectSettings } from '#shared/project.ts'
import { publish } from '../store/feed.ts'
import { find, get, update } from '../store/rows.ts'
import { db, run } from '../store/store.ts'

/** The fields that are set. A caller may spell out an unchanged one as `undefined`. */
function given<Settings extends object>(changes: Partial<Settings>): Partial<Settings> {
  return Object.fromEntries(
    Object.entries(changes).filter(([, value]) => value !== undefined),
  ) as Partial<Settings>
}

export function appSettings(): AppSettings {
  return { ...DEFAULT_APP_SETTINGS, ...find('settings', 1)?.value }
}

export function changeAppSettings(changes: Partial<AppSettings>): void {
  run(db.replaceInto('settings').values({ id: 1, value: { ...appSettings(), ...given(changes) } }))
  publish({ topic: 'projects' })
}

export function changeProjectSettings(projectId: number, changes: Partial<ProjectSettings>): void {
  update('projects', projectId, { settings: { ...get('projects', projectId).settings, ...given(changes) } })
  publish({ topic: 'projects' })
}
