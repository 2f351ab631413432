import {
  Ban,
  CircleCheck,
  CircleDashed,
  Clock,
  GitPullRequestArrow,
  Hand,
  LoaderCircle,
  type LucideIcon,
} from 'lucide-react'
import type { ReactElement } from 'react'
import { type Status, STATUS_LABELS } from '#shared/task.ts'
import { Badge, type Tone } from './layout.tsx'

const LOOKS: Record<Status, { icon: LucideIcon; tone: Tone; colour: string }> = {
  todo: { icon: CircleDashed, tone: 'plain', colour: 'text-muted' },
  queued: { icon: Clock, tone: 'plain', colour: 'text-muted' },
  working: { icon: LoaderCircle, tone: 'working', colour: 'text-working' },
  needs_you: { icon: Hand, tone: 'needs', colour: 'text-needs' },
  review: { icon: GitPullRequestArrow, tone: 'review', colour: 'text-review' },
  done: { icon: CircleCheck, tone: 'pass', colour: 'text-pass' },
  cancelled: { icon: Ban, tone: 'plain', colour: 'text-muted' },
}

export function StatusIcon({ status }: { status: Status }): ReactElement {
  const { icon: Icon, colour } = LOOKS[status]
  return <Icon className={colour} />
}

export function StatusBadge({ status }: { status: Status }): ReactElement {
  return (
    <Badge tone={LOOKS[status].tone}>
      <StatusIcon status={status} />
      {STATUS_LABELS[status]}
    </Badge>
  )
}
