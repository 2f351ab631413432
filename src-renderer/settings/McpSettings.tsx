import { Copy } from 'lucide-react'
import type { ReactElement } from 'react'
import { useRead } from '../data/client.ts'
import { IconButton } from '../ui/Button.tsx'
import { Panel } from '../ui/Panel.tsx'
import { toast } from '../ui/toasts.tsx'

const CLIENTS = [
  ['Claude Code', 'claude'],
  ['Codex', 'codex'],
] as const

export function McpSettings(): ReactElement {
  const command = useRead('mcp.command', {}).data
  return (
    <Panel title="MCP server">
      <p className="text-muted">
        Agents that Forge starts already have it. To give the feature tree to an agent that you start
        yourself, run its line in the project's folder. Its edits apply at once, without a review.
      </p>
      {command &&
        CLIENTS.map(([name, program]) => {
          const line = `${program} mcp add forge -- ${command}`
          const copy = (): void =>
            void navigator.clipboard.writeText(line).then(
              () => toast({ text: 'Copied.' }),
              () => toast({ text: 'The clipboard refused it. Select the line and copy it.', tone: 'fail' }),
            )
          return (
            <div key={name} role="group" aria-label={name} className="flex items-center gap-2">
              <span className="w-24 shrink-0">{name}</span>
              <code className="min-w-0 flex-1 rounded-md bg-sunken px-2.5 py-1.5 wrap-anywhere select-all">
                {line}
              </code>
              <IconButton icon={Copy} label={`Copy the line for ${name}`} onClick={copy} />
            </div>
          )
        })}
    </Panel>
  )
}
