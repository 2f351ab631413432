import type { ReactElement } from 'react'
import { type Route, routeFor } from '#shared/github.ts'
import type { Project } from '#shared/project.ts'
import { useRead } from '../data/client.ts'
import { Field, Select } from '../ui/fields.tsx'

type Wishes = Parameters<typeof routeFor>[1]

const LABELS: Record<Route, string> = {
  local: 'Land locally',
  local_and_push: 'Land locally and push the branch',
  push: 'Push the branch',
  pull_request: 'Open a pull request',
}

/** The first of these that leads to a route stands for it, so the project's own way stays a default. */
const WISHES: Wishes[] = [
  { push: null, openPr: null },
  { push: false, openPr: false },
  { push: true, openPr: false },
  { push: true, openPr: true },
]

/** Lets one task land in another way than its project. */
export function RouteField({
  project: { path, settings },
  value,
  onChange,
}: {
  project: Project
  value: Wishes
  onChange: (wishes: Wishes) => void
}): ReactElement | null {
  const remotes = useRead('github.remotes', { path }).data
  if (!remotes?.some(({ name }) => name === settings.remote)) return null
  const routes = Map.groupBy(WISHES, (wishes) => routeFor(settings, wishes))
  return (
    <Field label="On approval">
      <Select
        value={routeFor(settings, value)}
        onChange={({ target }) => onChange(routes.get(target.value as Route)?.[0] ?? value)}
      >
        {[...routes.keys()].map((route) => (
          <option key={route} value={route}>
            {LABELS[route]}
          </option>
        ))}
      </Select>
    </Field>
  )
}
