import type { diffMethods } from '#shared/contract/diffs.ts'
import { blobsOf, type Hunk } from '#shared/diff.ts'
import { shortId } from '#shared/format.ts'
import { Problem } from '#shared/problem.ts'
import { type Candidate, linesOf, type ReviewComment } from '#shared/review.ts'
import { changedFiles, hunksOf, readBlob } from '../git/diff.ts'
import type { Handlers } from '../handlers.ts'
import { find, get, insert, latest, ofTask, remove, update } from '../store/rows.ts'
import { all } from '../store/store.ts'
import type { Message, Rows } from '../store/tables.ts'

/** The most that is read of one file, to quote it or to show it. */
export const MAX_BLOB_BYTES = 16 * 1024 * 1024

/** Enough to tell which lines are meant. The agent can read the rest. */
const MAX_QUOTE_CHARS = 4000

type Place = Pick<ReviewComment, 'path' | 'startLine' | 'endLine' | 'outdated'>

/** What Undo can bring back while Forge runs, each with the candidate that its lines were counted in. */
const deleted = new Map<number, { comment: Rows['comments']; candidateId?: number }>()

export function repositoryOf(taskId: number): string {
  return get('projects', get('tasks', taskId).projectId).path
}

function commentsOf(taskId: number): ReviewComment[] {
  return all(ofTask('comments', taskId).orderBy('path').orderBy('startLine').orderBy('id'))
}

function latestCandidate(taskId: number, commit: string): Candidate {
  const candidate = latest('candidates', taskId)
  if (candidate?.commit !== commit) throw new Problem('There is a newer revision. Comment on that one.')
  return candidate
}

export const commentHandlers: Handlers<Extract<keyof typeof diffMethods, `comment.${string}`>> = {
  'comment.list': ({ taskId }) => commentsOf(taskId),

  'comment.add': async ({ commit, ...place }) => {
    const { taskId, path, side, startLine, endLine } = place
    const { base } = latestCandidate(taskId, commit)
    const blob = await readBlob(
      repositoryOf(taskId),
      `${side === 'old' ? base : commit}:${path}`,
      MAX_BLOB_BYTES,
    )
    if (!blob) throw new Problem(`${path} is too large for line comments. Name the lines in your request.`)
    const lines = blob.toString().replace(/\n$/, '').split('\n')
    if (startLine > endLine || endLine > lines.length)
      throw new Problem(`${path} has no ${linesOf(place)}. Choose lines from the diff.`)
    const whole = lines
      .slice(startLine - 1, endLine)
      .join('\n')
      .replaceAll('\0', '')
    const quote =
      whole.length > MAX_QUOTE_CHARS ? `${whole.slice(0, MAX_QUOTE_CHARS).toWellFormed()}…` : whole
    // A candidate may have been recorded while the file was read.
    latestCandidate(taskId, commit)
    return insert('comments', {
      ...place,
      writtenOn: commit,
      outdated: false,
      quote,
      body: '',
      state: 'draft',
    })
  },

  'comment.edit': ({ commentId, body }) => {
    if (get('comments', commentId).state !== 'draft')
      throw new Problem('The agent already has this comment. Write a new one.')
    update('comments', commentId, { body })
  },

  'comment.resolve': ({ commentId, resolved }) => {
    if (get('comments', commentId).state === 'draft')
      throw new Problem('This comment has not been sent. Delete it instead.')
    update('comments', commentId, { state: resolved ? 'resolved' : 'sent' })
  },

  'comment.delete': ({ commentId }) => {
    const comment = find('comments', commentId)
    remove('comments', commentId)
    if (comment?.body.trim())
      deleted.set(commentId, { comment, candidateId: latest('candidates', comment.taskId)?.id })
  },

  'comment.undelete': ({ commentId }) => {
    const kept = deleted.get(commentId)
    if (!kept) throw new Problem('That comment can no longer be brought back. Write it again.')
    const { comment, candidateId } = kept
    const outdated = comment.outdated || latest('candidates', comment.taskId)?.id !== candidateId
    const restored = insert('comments', { ...comment, outdated })
    deleted.delete(commentId)
    return restored
  },
}

function heading({ id }: ReviewComment): string {
  return `Comment ${id} on `
}

function forAgent(comment: ReviewComment): string {
  const notes = [
    comment.side === 'old' ? ', as numbered before your change' : '',
    comment.outdated ? ` (changed since; quoted from ${shortId(comment.writtenOn)})` : '',
  ]
  const quote = comment.quote.split('\n').map((line) => `> ${line}`)
  return `${heading(comment)}${comment.path}, ${linesOf(comment)}${notes.join('')}:\n${quote.join('\n')}\n\n${comment.body.trim()}`
}

function allForAgent(comments: ReviewComment[]): string {
  if (comments.length === 0) return ''
  const closing = 'Answer each comment with the tool reply_to_comment, by its number.'
  return [...comments.map(forAgent), closing].join('\n\n')
}

function isIn({ text }: Message, comment: ReviewComment): boolean {
  return text.includes(`\n${heading(comment)}`)
}

/** Marks the drafts as sent and gives them as text for the agent. Empty drafts are dropped. */
export function sendDraftComments(taskId: number): string {
  const sent: ReviewComment[] = []
  for (const comment of commentsOf(taskId).filter(({ state }) => state === 'draft')) {
    if (comment.body.trim()) {
      update('comments', comment.id, { state: 'sent' })
      sent.push(comment)
    } else remove('comments', comment.id)
  }
  return allForAgent(sent)
}

/** The open comments that none of the messages holds, as text for the agent. */
export function commentsMissingFrom(taskId: number, messages: Message[]): string {
  const open = commentsOf(taskId).filter(({ state }) => state === 'sent')
  return allForAgent(open.filter((comment) => !messages.some((message) => isIn(message, comment))))
}

/** The comments in a message that the agent will never get are drafts again. */
export function takeBackComments(message: Message): void {
  for (const comment of commentsOf(message.taskId))
    if (comment.state === 'sent' && isIn(message, comment)) update('comments', comment.id, { state: 'draft' })
}

/** Where a line went. A line that was replaced stands on its replacement, a deleted one on the line above. */
function followLine(line: number, hunks: Hunk[]): number {
  const hunk = hunks.findLast(({ oldStart }) => oldStart <= line)
  if (!hunk) return line
  const into = line - hunk.oldStart
  const offset =
    into < hunk.oldCount ? Math.min(into, hunk.newCount - 1) : into - hunk.oldCount + hunk.newCount
  return Math.max(1, hunk.newStart + offset)
}

/** `hunks` have no context. Without them, nothing is known of the lines. */
function followLines({ startLine, endLine, outdated }: Place, hunks?: Hunk[] | null): Partial<Place> {
  if (!hunks) return { outdated: true }
  return {
    startLine: followLine(startLine, hunks),
    endLine: followLine(endLine, hunks),
    outdated:
      outdated ||
      hunks.some(({ oldStart, oldCount }) => oldStart <= endLine && oldStart + oldCount > startLine),
  }
}

async function movesBetween(
  repo: string,
  [from, to]: [string, string],
  places: Place[],
): Promise<(place: Place) => Partial<Place>> {
  if (from === to) return () => ({})
  const files = await changedFiles(repo, from, to)
  const read = files.filter(
    (file) => !file.binary && file.change !== 'deleted' && places.some(({ path }) => path === file.oldPath),
  )
  const hunks = await hunksOf(repo, read.map(blobsOf), 0)
  return (place) => {
    const file = files.find(({ oldPath }) => oldPath === place.path)
    return file ? { path: file.path, ...followLines(place, hunks[read.indexOf(file)]) } : {}
  }
}

/**
 * Works out where each comment's lines are in the next candidate, and gives the write that records it.
 * A comment begun in between is kept too, as outdated if its file changed.
 */
export async function followComments(
  repo: string,
  taskId: number,
  previous: Candidate,
  next: Pick<Candidate, 'commit' | 'base'>,
): Promise<() => void> {
  const on = (side: ReviewComment['side']): Place[] =>
    commentsOf(taskId).filter((comment) => comment.side === side)
  const [inBase, inCandidate] = await Promise.all([
    movesBetween(repo, [previous.base, next.base], on('old')),
    movesBetween(repo, [previous.commit, next.commit], on('new')),
  ])
  return () => {
    for (const comment of commentsOf(taskId))
      update('comments', comment.id, (comment.side === 'old' ? inBase : inCandidate)(comment))
  }
}
