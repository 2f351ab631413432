import { Check, ListTree } from 'lucide-react'
import type { ReactElement } from 'react'
import { counted } from '#shared/format.ts'
import type { Card } from '#shared/task.ts'
import type { Proposal } from '#shared/tree.ts'
import { confirmLoss } from '../app/confirm.tsx'
import { navigate } from '../app/route.ts'
import { act, call, useRead } from '../data/client.ts'
import { warn } from '../tree/conflicts.tsx'
import { ProposalCard } from '../tree/proposals.tsx'
import { Button } from '../ui/Button.tsx'
import { Capped } from '../ui/Capped.tsx'
import { Empty } from '../ui/layout.tsx'

/** What a bootstrap or a brainstorm proposes, beside its conversation. */
export function SkillPanel({ card: { id: taskId, projectId, status } }: { card: Card }): ReactElement {
  const proposals = useRead('proposal.list', { taskId }).data ?? []
  const sure = proposals.filter(({ after }) => after.confidence?.toUpperCase() === 'HIGH')
  /** By id, so that what the agent adds meanwhile is not decided unseen. */
  const those = (some: Proposal[]): { taskId: number; ids: number[] } => ({
    taskId,
    ids: some.map(({ id }) => id),
  })
  const dropAll = (): void =>
    confirmLoss({
      title: `Drop ${counted(proposals.length, 'proposal')}?`,
      text: 'The agent would have to propose them again.',
      label: 'Drop',
      run: () => call('proposal.drop', those(proposals)),
    })
  return (
    <aside aria-label="Proposals" className="flex w-88 shrink-0 flex-col border-l xl:w-110">
      {proposals.length === 0 ? (
        <Empty icon={ListTree} title="No proposals to decide">
          <p>
            {status === 'done'
              ? 'What you accepted is in the tree.'
              : 'Features, workflows and memories appear here as the agent proposes them.'}
          </p>
          <Button onClick={() => navigate({ screen: 'features', projectId })}>Open the tree</Button>
        </Empty>
      ) : (
        <>
          <div className="flex min-h-0 flex-1 flex-col gap-2 overflow-y-auto p-4">
            <h2 className="text-xs font-medium text-muted">{counted(proposals.length, 'proposal')}</h2>
            <Capped items={proposals} first={100}>
              {(proposal) => <ProposalCard key={proposal.id} acceptable proposal={proposal} />}
            </Capped>
          </div>
          <div className="flex flex-wrap gap-2 border-t p-4 *:flex-1">
            <Button onClick={dropAll}>Drop all</Button>
            <Button
              look="primary"
              icon={Check}
              onClick={() => act('proposal.accept', those(proposals), warn)}
            >
              Accept all
            </Button>
            {sure.length > 0 && sure.length < proposals.length && (
              <Button
                className="order-first basis-full!"
                onClick={() => act('proposal.accept', those(sure), warn)}
              >
                Accept the {sure.length} with high confidence
              </Button>
            )}
          </div>
        </>
      )}
    </aside>
  )
}
