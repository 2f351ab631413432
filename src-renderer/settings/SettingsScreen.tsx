import { Stethoscope } from 'lucide-react'
import type { ReactElement } from 'react'
import { navigate } from '../app/route.ts'
import { TokenPanel } from '../github/TokenPanel.tsx'
import { Button } from '../ui/Button.tsx'
import { TopBar } from '../ui/layout.tsx'
import { Panels } from '../ui/Panel.tsx'
import { Agents } from './Agents.tsx'
import { CommandSettings } from './CommandSettings.tsx'
import { Limits } from './Limits.tsx'
import { McpSettings } from './McpSettings.tsx'
import { SearchSettings } from './SearchSettings.tsx'
import { Storage } from './Storage.tsx'

export function SettingsScreen(): ReactElement {
  return (
    <>
      <TopBar>
        <h1 className="flex-1 font-semibold">Settings</h1>
        <Button icon={Stethoscope} onClick={() => navigate({ screen: 'diagnostics' })}>
          Diagnostics
        </Button>
      </TopBar>
      <Panels>
        <Agents />
        <Limits />
        <TokenPanel />
        <SearchSettings />
        <CommandSettings />
        <McpSettings />
        <Storage />
      </Panels>
    </>
  )
}
