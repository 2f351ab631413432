import { setImmediate } from 'node:timers/promises'
import Papa from 'papaparse'
import { paragraphs } from '#shared/documents.ts'
import { counted } from '#shared/format.ts'
import { Problem } from '#shared/problem.ts'
import { splitPrompt } from '#shared/task.ts'
import type { IncomingTask } from './incoming.ts'

/** The headers that Jira, Linear, other trackers and people use for each field, the surest first. */
const HEADERS = {
  title: ['title', 'summary', 'tasktitle', 'taskname', 'issuetitle', 'cardname', 'task', 'subject', 'name'],
  goal: ['goal', 'description', 'taskdescription', 'carddescription', 'body', 'details', 'notes'],
  criteria: ['criteria', 'acceptancecriteria', 'customfieldacceptancecriteria', 'definitionofdone'],
  id: ['issuekey', 'key', 'identifier', 'id', 'taskid', 'number', 'no', 'issueid'],
  status: ['statuscategory', 'status', 'state'],
  closedAt: ['resolved', 'completed', 'completedat', 'canceled', 'done'],
  after: ['after', 'blockedby', 'dependson', 'inwardissuelinkblocks'],
}
type Field = keyof typeof HEADERS

const SEPARATORS = [',', ';', '\t', '|']
/** A report's title and date may stand above the header. */
const ROWS_ABOVE_HEADER = 20
const HEADER_WITHIN_CHARS = 2 ** 17
const ROWS_AT_A_TIME = 250
const CLOSED = /^(done|closed|resolved|complete|completed|finished|cancell?ed|duplicate|won.?t (do|fix))$/i
const NOT_SO = /^(|no|false|0|-|n\/a|null|none)$/i

/** Headers that are common values too, and so do not show that a row is the header. */
const ALSO_VALUES = new Set(['task', 'done', 'no'])
/** A spreadsheet copies a cell such as `"Save" is dead` as it is. */
const OPENS_WITH_QUOTATION = /(?<=^|\t)"[^"\t\n]+"[^"\t\n][^\t\n]*/gm

/** In "Task #" and "% Done" the sign is a word. */
const plain = (header: string): string =>
  header
    .toLowerCase()
    .replace(/#\s*$/, 'id')
    .replace('%', 'percent')
    .replaceAll(/[^a-z]/g, '')

/** An empty cell, or one of the line under a Markdown table's header. */
const isRule = (cell: string): boolean => /^(:?-+:?)?$/.test(cell.trim())

const fieldsIn = (words: string[]): string[][] =>
  Object.values(HEADERS).filter((known) => words.some((word) => known.includes(word)))

interface Header {
  separator: string
  at: number
  names: string[]
  /** The first rows under it. */
  below: string[][]
}

function headerOf(text: string): Header | undefined {
  const rows = SEPARATORS.flatMap((separator) =>
    Papa.parse<string[]>(text.slice(0, HEADER_WITHIN_CHARS), {
      delimiter: separator,
      preview: ROWS_ABOVE_HEADER,
    }).data.map((names, at, all) => ({ separator, at, names, below: all.slice(at + 1) })),
  )
  const sure = ({ names }: Header): number =>
    fieldsIn(names.map(plain).filter((word) => !ALSO_VALUES.has(word))).length
  const filled = ({ names }: Header): number => Math.min(2, names.filter((name) => name.trim()).length)
  return rows
    .filter(({ names }) => fieldsIn(names.map(plain)).includes(HEADERS.title))
    .toSorted((a, b) => sure(b) - sure(a) || filled(b) - filled(a) || a.at - b.at)[0]
}

/** Whether pasted text is a table rather than a list. */
export function looksLikeTable(text: string): boolean {
  const header = headerOf(text)
  if (!header || header.names.length < 2) return false
  const { at, names, below } = header
  const isEven = below.every((row) => row.length === names.length || !row.join('').trim())
  return fieldsIn(names.map(plain)).length > 1 || (isEven && (at === 0 || below[0]?.every(isRule) === true))
}

/** Jira repeats a header for each value of a field, so a field can have several columns. */
function columnsOf({ names }: Header, field: Field): number[] {
  const present = HEADERS[field].filter((known) => names.some((name) => plain(name) === known))
  const chosen = field === 'status' || field === 'closedAt' ? present : present.slice(0, 1)
  return names.flatMap((name, at) => (chosen.includes(plain(name)) ? at : []))
}

function taskOf(cells: (field: Field) => string[]): IncomingTask {
  const { title, goal } = splitPrompt(cells('title').join('\n'))
  const [label = ''] = cells('id')
  return {
    // A plain number counts rows, and means something else in the next file.
    source: /[a-z]/i.test(label) ? label.toUpperCase() : '',
    label: label.replace(/^#/, '').toUpperCase(),
    title,
    goal: paragraphs(goal, ...cells('goal')),
    criteria: cells('criteria')
      .flatMap((cell) => cell.split('\n'))
      .map((criterion) => criterion.replace(/^\s*(?:[-*•#]|\d+[.)])\s+(?:\[[ xX]\]\s*)?/, '').trim())
      .filter(Boolean),
    after: cells('after').flatMap((cell) => cell.toUpperCase().match(/[^\s,;#]+/g) ?? []),
    closed:
      cells('status').some((status) => CLOSED.test(status)) ||
      cells('closedAt').some((cell) => !NOT_SO.test(cell)),
  }
}

/** The rows under the header, each with its number in the file. Other work runs between the batches. */
async function* rowsUnder({ separator, at }: Header, text: string): AsyncGenerator<[number, string[]]> {
  const options = { delimiter: separator, newline: '\n', preview: ROWS_AT_A_TIME, fastMode: false } as const
  const whole =
    separator === '\t' ? text.replaceAll(OPENS_WITH_QUOTATION, (cell) => Papa.unparse([[cell]])) : text
  for (let rest = whole, read = 0; rest;) {
    const { data, errors, meta } = Papa.parse<string[]>(rest, options)
    for (const [index, row] of data.entries()) {
      if (++read > at && errors.some((error) => error.row === index))
        throw new Problem(`Row ${read} has a quotation mark that is not closed, or not doubled.`)
      if (read > at + 1) yield [read, row]
    }
    rest = meta.truncated ? rest.slice(meta.cursor) : ''
    await setImmediate()
  }
}

/** Reads CSV as trackers and spreadsheets save it, and cells as they are pasted. */
export async function readTable(whole: string): Promise<{ tasks: IncomingTask[]; notes: string[] }> {
  const text = whole.replaceAll(/\r\n?/g, '\n').replaceAll('\uFEFF', '')
  const header = headerOf(text)
  if (!header)
    throw new Problem('No column holds the titles. Name it Title or Summary, in a header row near the top.')

  const fields = Object.keys(HEADERS) as Field[]
  const columns = new Map(fields.map((field) => [field, columnsOf(header, field)]))
  const untitled: number[] = []
  const tasks: IncomingTask[] = []
  for await (const [number, row] of rowsUnder(header, text)) {
    const repeatsHeader = header.names.every((name, column) => name.trim() === row[column]?.trim())
    if (repeatsHeader || row.every(isRule)) continue
    if (row.slice(header.names.length).some((cell) => cell.trim())) {
      throw new Problem(
        `Row ${number} has more cells than the header. Put quotation marks around text that holds "${header.separator}".`,
      )
    }
    // An apostrophe is how an export keeps a spreadsheet from taking text for a formula.
    const cell = (column: number): string => (row[column] ?? '').trim().replace(/^'(?=[=+\-@\t])/, '')
    const task = taskOf((field) => (columns.get(field) ?? []).map(cell).filter(Boolean))
    if (task.title) tasks.push(task)
    else untitled.push(number)
  }
  const used = [...new Set([...columns.values()].flat().map((column) => header.names[column]?.trim()))]
  const unused = new Set(
    header.names.map((name) => name.trim()).filter((name) => name && !used.includes(name)),
  ).size
  return {
    tasks,
    notes: [
      `Read the columns ${used.join(', ')}.${unused > 0 ? ` Forge has no field for the ${counted(unused, 'other')}.` : ''}`,
      ...(header.at > 0 ? [`Left out the ${counted(header.at, 'row')} above the header.`] : []),
      ...(untitled.length > 0
        ? [`Left out ${counted(untitled.length, 'row')} with no title: ${untitled.slice(0, 20).join(', ')}.`]
        : []),
    ],
  }
}
