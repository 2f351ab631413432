import { readFile, stat } from 'node:fs/promises'
import { basename } from 'node:path'
import mime from 'mime/lite'
import type { MethodName } from '#shared/contract/index.ts'
import type { Upload } from '#shared/contract/tasks.ts'
import { planText, requirementsText } from '#shared/documents.ts'
import { ALL_GATES_ASK } from '#shared/iteration.ts'
import { Problem } from '#shared/problem.ts'
import { MAX_ATTACHMENT_BYTES } from '#shared/task.ts'
import { instanceNamed } from '../agents/instances.ts'
import { addUsage } from '../agents/turns.ts'
import type { Handlers } from '../handlers.ts'
import { recallLanding } from '../landing/recall.ts'
import { addRevision, askForApproval } from '../plans/plans.ts'
import { createPlannedTasks } from '../plans/split.ts'
import { touch } from '../store/feed.ts'
import { find, get, ofTask, update } from '../store/rows.ts'
import { all, transaction } from '../store/store.ts'
import { saveUploads } from '../tasks/attachments.ts'
import { childrenOf } from '../tasks/behaviour.ts'
import { cardOf } from '../tasks/card.ts'
import { linkTo } from '../tasks/detail.ts'
import { newTaskKey } from '../tasks/edit.ts'
import { allow, factsOf, spentOn } from '../tasks/facts.ts'
import { tellAgent } from '../tasks/messages.ts'
import { summaryOf } from '../tasks/summary.ts'
import { createIteration, iterationTasks, propose } from './create.ts'
import { iterationOf, requireAllowed } from './records.ts'
import { stageOf } from './stages.ts'

async function uploadOf(path: string): Promise<Upload> {
  const file = await stat(path).catch(() => undefined)
  if (!file?.isFile()) throw new Problem(`There is no file at ${path}.`)
  if (file.size > MAX_ATTACHMENT_BYTES)
    throw new Problem(`${path} is too large to attach. A file may have 25 MB at most.`)
  return { name: basename(path), mimeType: mime.getType(path) ?? '', bytes: await readFile(path) }
}

function edit(taskId: number, subject: 'requirements' | 'tasks', content: object, markdown: string): void {
  requireAllowed(taskId, subject)
  const task = allow(taskId, 'send')
  const atItsGate = stageOf(task.role)?.subject === subject
  if (atItsGate && factsOf(task).turnRunning)
    throw new Problem('The agent is still writing. Wait for its turn to end, or stop it.')
  const revision = addRevision(taskId, { subject, author: 'person', markdown, content })
  if (atItsGate) return void askForApproval(revision, 'You edited it.')
  // Past their gate, the person's own requirements need no approval, but what was built on them needs another look.
  update('planRevisions', revision.id, { approvedAt: Date.now() })
  tellAgent(
    taskId,
    'forge',
    `The person changed the requirements. Hand in your result again to match:\n\n${markdown}`,
  )
}

export const iterationHandlers: Handlers<
  Extract<MethodName, `iteration.${string}`> | 'feature.new' | 'plan.createTasks'
> = {
  'iteration.propose': ({ projectId, request }) => propose(projectId, request),

  async 'iteration.create'({ uploads, ...draft }) {
    const key = newTaskKey()
    const attachments = await saveUploads(key, uploads)
    return cardOf(get('tasks', transaction(() => createIteration(draft, { key, attachments })).id))
  },

  async 'feature.new'({ agent, files, ...draft }) {
    const instanceId = agent ? instanceNamed(agent).id : null
    const key = newTaskKey()
    const attachments = await saveUploads(key, await Promise.all(files.map(uploadOf)))
    const { similar, ...place } = await propose(draft.projectId, draft.request)
    const asking = { gates: ALL_GATES_ASK, reviewEach: false, writeSpecs: false, push: null, openPr: null }
    const { id } = transaction(() =>
      createIteration({ ...draft, ...place, ...asking, instanceId }, { key, attachments }),
    )
    const { slug, lifecycle } = iterationOf(id)
    return {
      ...summaryOf(get('tasks', id)),
      key: place.key,
      slug,
      lifecycle,
      similar: similar.map((entry) => entry.key),
    }
  },

  'iteration.list': ({ featureId }) => iterationTasks(featureId).map(linkTo),

  'iteration.get'({ taskId }) {
    const children = childrenOf(taskId)
    return {
      ...iterationOf(taskId),
      featureKey: find('entries', get('tasks', taskId).featureId)?.key ?? null,
      tasks: children.map(linkTo),
      artifacts: all(ofTask('artifacts', taskId).orderBy('id')),
      spent: children.map(({ id }) => spentOn(id)).reduce(addUsage, spentOn(taskId)),
    }
  },

  'iteration.configure'({ taskId, ...options }) {
    update('iterations', iterationOf(taskId).id, options)
    for (const { id } of [get('tasks', taskId), ...childrenOf(taskId)]) recallLanding(id)
    touch(taskId)
  },
  'iteration.editRequirements': ({ taskId, content }) =>
    edit(taskId, 'requirements', content, requirementsText(content)),
  'iteration.editPlan': ({ taskId, content }) => edit(taskId, 'tasks', content, planText(content)),

  'plan.createTasks': ({ projectId, content, ...shared }) =>
    createPlannedTasks(projectId, content, shared).map(({ number }) => number),
}
