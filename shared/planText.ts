import { bullets, paragraphs } from './documents.ts'
import type { PlannedTask, TaskPlan } from './iteration.ts'
import { splitPrompt } from './task.ts'

export type Split = 'headings' | 'items'

export interface ParsedPlan extends TaskPlan {
  split: Split
  /** `done`: its checkbox was ticked. */
  tasks: (PlannedTask & { done: boolean })[]
}

interface Line {
  raw: string
  kind: 'heading' | 'item' | 'prose' | 'code' | 'blank'
  /** A heading's level, or else the indentation. */
  depth: number
  /** Without its `#`s or its bullet. An item keeps its number. */
  text: string
}

const NUMBER =
  /^(?:(?:task|step|phase)\s+#?(\d+(?:\.\d+)*)\s*[.:)–—-]*|(\d+(?:\.\d+)*)[.):]|(\d+(?:\.\d+)+))\s+/i
const CHECKBOX = /^\[([ xX]?)\]\s+/
const TASK_SECTION = /^(?:\d+\. )?(?:implementation )?(?:tasks|steps|plan|to ?do|task list):?$/i
const CRITERIA = /^(?:acceptance(?: criteria)?|criteria|ac|done when|definition of done)(?::\s*(.*))?$/i
const ACTIONS = /^(?:action items|steps|sub-?tasks)(?::\s*(.*))?$/i
const AFTER = /^(?:after|depends on|dependencies|blocked by|requires|needs):?\s+(.+?)\.?$/i
/** A longer list item is prose, and stays in the goal. */
const ITEM_CHARS = 500

const unbold = (text: string): string => text.replace(/^(\*\*|__)(.+?)\1/, '$2').trim()
const isLabel = (text: string): boolean => CRITERIA.test(unbold(text)) || ACTIONS.test(unbold(text))

function linesOf(markdown: string): Line[] {
  let fence: string | undefined
  return markdown.split(/\r\n?|\n/).map((whole): Line => {
    const raw = whole.replace(/^\uFEFF/, '').replace(/^\s+/, (space) => space.replaceAll('\t', '    '))
    const text = raw.trim()
    const depth = raw.length - raw.trimStart().length
    const marker = /^(?:`{3,}(?!.*`)|~{3,})/.exec(text)?.[0]
    if (fence ?? marker) {
      if (!fence) fence = marker
      else if (marker === text && marker.startsWith(fence)) fence = undefined
      return { raw, kind: 'code', depth, text }
    }
    const [, hashes, title] = /^ {0,3}(#{1,6})\s+(\S.*)/.exec(raw) ?? []
    if (hashes && title)
      return { raw, kind: 'heading', depth: hashes.length, text: title.trimEnd().replace(/ #+$/, '') }
    if (/^(?:[-*+•]|\d+[.)])\s+[*-]*[^\s*-]/.test(text) || CHECKBOX.test(text))
      return { raw, kind: 'item', depth, text: text.replace(/^[-*+•]\s+/, '') }
    return { raw, kind: text ? 'prose' : 'blank', depth, text }
  })
}

function textOf(lines: Line[]): string {
  const margin = lines.reduce(
    (least, { raw, text }) => (text ? Math.min(least, raw.search(/\S/)) : least),
    Infinity,
  )
  return lines
    .map(({ raw }) => raw.slice(margin))
    .join('\n')
    .trim()
}

/** The lines that belong to a heading or a list item. */
function bodyOf(lines: Line[], head: Line): Line[] {
  const ends = ({ kind, depth }: Line, at: number): boolean => {
    if (kind === 'heading') return head.kind === 'item' || depth <= head.depth
    if (head.kind === 'heading' || kind === 'blank') return false
    // An item one space further in is a slip of the hand, and no sub-item.
    if (kind === 'item') return depth <= head.depth + 1
    return depth <= head.depth && kind === 'prose' && lines[at - 1]?.kind === 'blank'
  }
  const start = lines.indexOf(head) + 1
  let end = start
  for (let line = lines[end]; line && !ends(line, end); line = lines[end]) end++
  return lines.slice(start, end)
}

/** Numbered headings, or else those of the highest level that has several. */
function taskHeadings(lines: Line[]): Line[] {
  const headings = lines.filter(({ kind, text }) => kind === 'heading' && !isLabel(text))
  const named = headings.filter(({ text }) => /^task\s+#?\d/i.test(unbold(text)))
  const numbered = named.length > 0 ? named : headings.filter(({ text }) => NUMBER.test(unbold(text)))
  if (numbered.length > 0) return numbered
  const levels = [1, 2, 3, 4, 5, 6].map((level) => headings.filter(({ depth }) => depth === level))
  return levels.find(({ length }) => length > 1) ?? []
}

function titleOf(head: string): { title: string; rest: string; number?: string; done: boolean } {
  let text = head
  const take = (pattern: RegExp): string | undefined => {
    const [whole = '', ...groups] = pattern.exec(text) ?? []
    text = text.slice(whole.length)
    return groups.find(Boolean)
  }
  const listed = take(NUMBER)
  const done = Boolean(take(CHECKBOX)?.trim())
  const [, , lead, more = ''] = /^(\*\*|__)(.+?):?\1(?:$|\s*[:–—-]\s+|(?<=:..)\s+)(.*)$/.exec(text) ?? []
  // In "**Task 1:** Model" the bold part is only the number.
  text = lead && `${lead} `.replace(NUMBER, '') ? lead : unbold(text)
  const rest = text === lead ? more : ''
  const number = take(NUMBER) ?? listed
  const { title, goal } = splitPrompt(text)
  return { title, rest: paragraphs(goal, rest), number, done }
}

/** `placesIn` reads "1 and 3" or a title, and gives nothing unless all of it names other tasks. */
function taskOf(
  { title, rest, done }: ReturnType<typeof titleOf>,
  body: Line[],
  placesIn: (text: string) => number[] | undefined,
): ParsedPlan['tasks'][number] {
  const afterIn = (text: string): number[] | undefined => placesIn(AFTER.exec(text)?.[1] ?? '')
  const [, shortTitle = title, aside = ''] = /^(.+) \(([^()]+)\)$/.exec(title) ?? []
  const after = afterIn(aside) ?? []
  const task = { title: after.length > 0 ? shortTitle : title, actionItems: [], criteria: [], done }
  const prose: Line[] = []
  /** Where list items go now. With none they are part of a sentence, and stay in the goal. */
  let list: string[] | undefined = task.actionItems
  let labelDepth = -1
  let wrapping = false
  for (const line of body) {
    const text = line.text.replace(/^\d+[.)]\s+/, '').replace(/^\[ ?\]\s+/, '')
    const words = line.kind === 'code' ? '' : unbold(text)
    const [criteria, places] = [CRITERIA.exec(words), afterIn(words)]
    const label = criteria ?? ACTIONS.exec(words)
    if (line.kind === 'item' && line.depth <= labelDepth) [list, labelDepth] = [task.actionItems, -1]
    const joined: string = `${list?.at(-1)} ${text}`
    const wraps: boolean = wrapping && line.kind === 'prose' && joined.length <= ITEM_CHARS
    wrapping = false
    if (places) after.push(...places)
    else if (label && text.length <= ITEM_CHARS) {
      list = criteria ? task.criteria : task.actionItems
      labelDepth = line.kind === 'item' ? line.depth : -1
      if (label[1]) list.push(label[1])
    } else if (list && (wraps || (line.kind === 'item' && text.length <= ITEM_CHARS))) {
      if (wraps) list.splice(-1, 1, joined)
      else list.push(text)
      wrapping = true
    } else {
      if (line.kind === 'heading' || (line.kind === 'prose' && words.endsWith(':'))) list = undefined
      if (line.kind !== 'blank' || prose.at(-1)?.kind !== 'blank') prose.push(line)
    }
  }
  return { ...task, goal: paragraphs(rest, textOf(prose)), after: [...new Set(after)] }
}

/**
 * Splits a plan in Markdown into tasks, at its headings or at its top-level list items: under a heading such
 * as "Tasks" if there is one. Whatever belongs to no task is the overview. Text with neither is one task.
 */
export function parsePlan(markdown: string, asked?: Split): ParsedPlan {
  const lines = linesOf(markdown)
  const [first] = taskHeadings(lines)
  const ownSteps = first && NUMBER.test(unbold(first.text)) ? bodyOf(lines, first) : []
  const section = lines.findLast((line) => line.kind === 'heading' && TASK_SECTION.test(unbold(line.text)))
  const isShared = section && !ownSteps.some(({ text }) => text === section.text)
  const within = isShared ? bodyOf(lines, section) : []
  const scope = within.some(({ kind }) => kind === 'item' || kind === 'heading') ? within : lines
  const headings = taskHeadings(scope)
  const split = asked ?? (headings.length > 0 ? 'headings' : 'items')

  const taken = new Set<Line>()
  const parts = (split === 'headings' ? headings : scope.filter(({ kind }) => kind === 'item')).flatMap(
    (head) => {
      if (taken.has(head)) return []
      const body = bodyOf(scope, head)
      for (const line of [head, ...body]) taken.add(line)
      return { ...titleOf(head.text), body }
    },
  )
  const opening = parts.length === 0 && lines.find(({ kind }) => kind !== 'blank')
  if (opening) parts.push({ ...titleOf(opening.text), body: lines.slice(lines.indexOf(opening) + 1) })

  const placeOf = (name: string): number => {
    const number = /^(?:(?:task|step|phase)s?\s+)?#?([\d.]+)$/i.exec(name)?.[1]
    const matches = parts.flatMap((part, at) => {
      const isNamed = part.title.toLowerCase() === name.replaceAll(/^["“]|["”]$/g, '').toLowerCase()
      return isNamed || (number && number === (part.number ?? String(at + 1))) ? at + 1 : []
    })
    return matches.length === 1 ? (matches[0] ?? 0) : 0
  }
  const tasks = parts.map((part, at) =>
    taskOf(part, part.body, (text) => {
      if (!text) return undefined
      const places = placeOf(text) ? [placeOf(text)] : text.split(/, and |, ?| and | & /).map(placeOf)
      return places.every((place) => place > 0 && place !== at + 1) ? places : undefined
    }),
  )
  return { split, tasks, overview: opening ? '' : textOf(lines.filter((line) => !taken.has(line))) }
}

/** The tasks at these indexes, in this order, each still after those of its dependencies that remain. */
export function arranged<Task extends PlannedTask>(tasks: Task[], indexes: number[]): Task[] {
  return indexes
    .flatMap((index) => tasks[index] ?? [])
    .map((task) => ({ ...task, after: task.after.flatMap((place) => indexes.indexOf(place - 1) + 1 || []) }))
}

/** What is left to do. The tasks that were ticked become part of the overview. */
export function remaining({ overview, tasks }: ParsedPlan): TaskPlan {
  const done = tasks
    .filter((task) => task.done)
    .map(({ title, goal, actionItems, criteria }) =>
      [title, goal, ...actionItems, ...criteria].filter(Boolean).join('; '),
    )
  const open = tasks.flatMap((task, index) => (task.done ? [] : index))
  return { overview: paragraphs(overview, bullets('Already done:', done)), tasks: arranged(tasks, open) }
}
