import { GitMerge } from 'lucide-react'
import { type ReactElement, useState } from 'react'
import { shortId } from '#shared/format.ts'
import { ciAllowsMerge, type Published } from '#shared/github.ts'
import { confirmLoss } from '../app/confirm.tsx'
import { act, call } from '../data/client.ts'
import { useProject } from '../data/projects.ts'
import type { TaskProps } from '../task/work.ts'
import { Button } from '../ui/Button.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import { Field, Input } from '../ui/fields.tsx'

interface MergeProps extends TaskProps {
  commit: string
  published: Published
}

/** Stands in place of Approve once the approved revision is on the remote. */
export function MergeChoices({
  card,
  detail,
  commit,
  published: { ci, waitsFor },
}: MergeProps): ReactElement {
  const task = { taskId: card.id }
  const requireCi = useProject(card.projectId)?.settings.requireCi
  const [isAsking, setAsking] = useState(false)
  const [override, setOverride] = useState('')
  if (waitsFor === 'auto' || waitsFor === 'queue') {
    return (
      <Button size="large" onClick={() => act('github.holdMerge', task)}>
        {waitsFor === 'auto' ? 'Turn auto-merge off' : 'Leave the merge queue'}
      </Button>
    )
  }
  if (waitsFor === 'base') {
    const markMerged = (): void =>
      confirmLoss({
        title: 'Mark it as merged?',
        text: `The task becomes Done, and the tasks that wait for it start from ${detail.targetBranch} as the remote has it.`,
        label: 'It is merged',
        run: () => call('github.markMerged', task),
      })
    return (
      <Button size="large" onClick={markMerged}>
        Mark as merged…
      </Button>
    )
  }
  const allows = (auto: boolean): boolean => !requireCi || ciAllowsMerge(ci, auto)
  const merge = (auto: boolean): void => act('github.merge', { ...task, commit, auto })
  return (
    <>
      {(waitsFor === 'ci' || waitsFor === 'rules') && allows(true) && (
        <Button
          size="large"
          title="GitHub merges it once the branch’s rules are met."
          onClick={() => merge(true)}
        >
          Turn auto-merge on
        </Button>
      )}
      {allows(false) ? (
        <Button
          size="large"
          look={waitsFor === 'merge' ? 'primary' : 'plain'}
          icon={GitMerge}
          onClick={() => merge(false)}
        >
          Merge <code className="font-normal">{shortId(commit)}</code>
        </Button>
      ) : (
        <Button size="large" look="quiet" onClick={() => setAsking(true)}>
          Merge without green CI…
        </Button>
      )}
      {isAsking && (
        <Dialog
          title={`Merge ${shortId(commit)} without green CI?`}
          onClose={() => setAsking(false)}
          submit={{
            label: 'Merge anyway',
            danger: true,
            disabled: !override.trim(),
            run: () => call('github.merge', { ...task, commit, override }),
          }}
        >
          <Field
            label="Why is it safe to merge?"
            hint="The reason is recorded. GitHub’s own rules still apply."
          >
            <Input autoFocus value={override} onChange={({ target }) => setOverride(target.value)} />
          </Field>
        </Dialog>
      )}
    </>
  )
}
