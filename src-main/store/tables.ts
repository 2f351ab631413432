import type { Generated } from 'kysely'
import type { ActivityItem } from '#shared/activity.ts'
import type { Access, Attachment, Instance, Outcome, StrategyId, Usage } from '#shared/agent.ts'
import type { ItemState, Night, NightRecord } from '#shared/autopilot.ts'
import type { DecisionRequest, Resolution } from '#shared/decision.ts'
import type { Artifact, Iteration } from '#shared/iteration.ts'
import type { PlanComment, PlanRevision } from '#shared/plan.ts'
import type { AllowRule, AppSettings, Project } from '#shared/project.ts'
import type { Authority, Candidate, ChangeSize, Review, ReviewComment } from '#shared/review.ts'
import type { Card, ExecutionMode, Intent, Involvement, Role, Status, TaskKind } from '#shared/task.ts'
import type { Verification } from '#shared/verification.ts'
import type { PullRequestRecord } from '../github/records.ts'
import type { Intents, OperationKind, ProjectWork } from '../operations/kinds.ts'
import type { SecretRecord } from '../secrets.ts'
import type { SearchRows } from '../tree/search/tables.ts'
import type { TreeRows } from '../tree/tables.ts'

interface OfTask {
  id: number
  taskId: number
}

export interface Task {
  id: number
  projectId: number
  /** Random, for folder and ref names: unique even among workspaces that share a repository. */
  key: string
  kind: TaskKind
  role: Role
  /** The task on whose branch it lands. */
  parentId: number | null
  /** Takes the place of its Instance's model. */
  model: string | null
  number: number
  title: string
  goal: string
  featureId: number | null
  attachments: Attachment[]
  mode: ExecutionMode
  involvement: Involvement
  planFirst: boolean
  instanceId: number | null
  spendLimitUsd: number | null
  /** The existing branch whose work it starts from. */
  fromBranch: string | null
  /** Null takes the project's way of landing. */
  push: boolean | null
  openPr: boolean | null
  /** Its id where it was imported from. */
  source: string | null
  /** The landed commit that it undoes. */
  reverts: string | null
  /** Its text or attachments have changed since the agent was told of them. */
  rebrief: boolean
  /** How far a handoff to a fresh conversation has come. */
  handoff: 'asked' | 'writing' | 'written' | null
  intent: Intent
  /** Cancelling its parent cancelled it, so restoring the parent brings it back. */
  cancelledWithParent: boolean | null
  /** What a restore undoes: that it left Review, and the planned feature that became active without it. */
  lastCancel: { inReview: boolean; activatedId: number | null } | null
  pausedUntil: number | null
  /** These three are fixed when it first gets a worktree. */
  targetBranch: string | null
  baseCommit: string | null
  branch: string | null
  /** The latest checkpoint, and the HEAD that it was made on. */
  checkpoint: { commit: string; tree: string; head: string } | null
  /** The files as last seen, against the commit that they are measured from. */
  work: { base: string; tree: string; size: ChangeSize } | null
  conflicts: Card['conflicts'] | null
  /** The latest candidate awaits review: no work has begun and no change was requested since. */
  candidateOpen: boolean
  /** How often Forge has sent the work back since a person last had a say. */
  fixAttempts: number
  /** The message that it lands with, once an agent has proposed or a person has written one. */
  message: string | null
  messageEdited: boolean
  doneAt: number | null
  landedCommit: string | null
  /** From here on, derived by `tasks/refresh.ts` and stored so that they can be indexed. */
  status: Status
  since: number
  position: number
  due: boolean
  slot: boolean
  inbox: boolean
  createdAt: number
}

export interface Worktree {
  id: number
  projectId: number
  taskId: number | null
  purpose: 'task' | 'spare' | 'scratch'
  path: string
  /** `removed` rows stay only while a folder of saved files stands for them. */
  state: 'preparing' | 'ready' | 'removed'
  /** What Forge copied or setup made, and git does not ignore. It never enters a commit. */
  exclude: string[]
  /** The ignored paths that setup made, and when it last ended. */
  made: string[]
  madeAt: number | null
  copied: string[]
  /** Stands for the setup command and its inputs, as they were when it last succeeded here. */
  setupKey: string | null
}

export interface Policy {
  access: Access
  involvement: Involvement
  rules: AllowRule[]
}

export interface RunRecord extends OfTask {
  role: Role | 'reviewer' | 'tester'
  instance: Instance
  strategy: StrategyId
  policy: Policy
  conversation: string | null
  outcome: Outcome | null
  startedAt: number
  endedAt: number | null
}

export interface Turn extends OfTask, Usage {
  runId: number
  /** Its header in the activity. A reviewer's turn has none. */
  seq: number | null
  /** The agent said or did something, so its prompt arrived. */
  heard: boolean
  /** The agent's last message. */
  reply: string
  targetTip: string | null
  outcome: Outcome | null
  checkpoint: string | null
  startedAt: number
  endedAt: number | null
}

export interface Message extends OfTask {
  /** The turn that took it to the agent. */
  turnId: number | null
  from: 'person' | 'forge'
  text: string
  attachments: Attachment[]
}

export interface DecisionRecord extends OfTask {
  request: DecisionRequest
  /** Names what is asked, where an answer holds for the same thing later. */
  subject: string | null
  resolution: Resolution | null
  /** A person allowed `subject`, and the permission has not been used up. */
  granted: boolean
  createdAt: number
  resolvedAt: number | null
}

export interface Landing extends OfTask {
  candidateId: number
  authority: Authority
  message: string
  /** The commit that would become the target's tip, and the tip that it was built on. */
  result: string | null
  tip: string | null
  landedAt: number | null
}

export interface Operation<Kind extends OperationKind = OperationKind> {
  id: number
  projectId: number
  taskId: Kind extends ProjectWork ? null : number
  kind: Kind
  /** While one Operation with this key waits, asking for it again adds nothing. */
  key: string
  intent: Intents[Kind]
  state: 'pending' | 'running' | 'succeeded' | 'failed' | 'cancelled'
  attempts: number
  failure: string | null
  createdAt: number
}

export interface Rows extends TreeRows, SearchRows {
  secrets: SecretRecord
  settings: { id: number; value: AppSettings }
  instances: Instance & { installed: boolean }
  projects: Project
  tasks: Task
  criteria: OfTask & { text: string; acknowledgedOn: string | null }
  dependencies: OfTask & { afterId: number }
  worktrees: Worktree
  runs: RunRecord
  turns: Turn
  messages: Message
  activity: ActivityItem & { taskId: number }
  decisions: DecisionRecord
  planRevisions: OfTask & Omit<PlanRevision, 'comments'>
  planComments: PlanComment & { revisionId: number }
  candidates: OfTask & Candidate
  reviews: OfTask & Review & { createdAt: number }
  comments: OfTask & ReviewComment
  viewed: { taskId: number; path: string; mark: string }
  verifications: Verification & { projectId: number; taskId: number | null; tree: string }
  landings: Landing
  /** Each stretch of time, now over, for which a task waited for a person. */
  waits: OfTask & { startedAt: number; endedAt: number }
  pullRequests: PullRequestRecord
  iterations: OfTask & Iteration
  artifacts: OfTask & Artifact
  nights: OfTask &
    Pick<Night, 'settings' | 'stoppedBecause' | 'startedAt' | 'endedAt'> & {
      items: {
        taskId: number
        key: string
        /** How a card that the person picked was set, until it is given back. */
        before?: Pick<Task, 'instanceId' | 'model' | 'mode' | 'involvement' | 'planFirst'> & {
          after: number[]
        }
        /** These two are how the task stood when the night ended. */
        outcome?: ItemState
        failures?: number
      }[]
      phase: 'building' | 'workflows' | 'ended'
    }
  nightRecords: NightRecord & { nightId: number }
  operations: Operation
}

export type Tables = {
  [Name in keyof Rows]: {
    [Column in keyof Rows[Name]]: Column extends 'id' ? Generated<number> : Rows[Name][Column]
  }
}
