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
  id: ['issuekey', 'key', 'identifier', 'id', 'taskid', 'number', 'no'],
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

const plain = (header: string): string => header.toLowerCase().replaceAll(/[^a-z]/g, '')

interface Header {
  separator: string
  at: number
  names: string[]
  /** How many fields it has a column for. */
  known: number
}

function headerOf(text: string): Header | undefined {
  const rows = SEPARATORS.flatMap((separator) =>
    Papa.parse<string[]>(text.slice(0, HEADER_WITHIN_CHARS), {
      delimiter: separator,
      preview: ROWS_ABOVE_HEADER,
    }).data.map((names, at) => {
      const fields = Object.values(HEADERS).filter((known) =>
        names.some((name) => known.includes(plain(name))),
      )
      return { separator, at, names, known: fields.includes(HEADERS.title) ? fields.length : 0 }
    }),
  )
  const filled = ({ names }: Header): number => Math.min(2, names.filter((name) => name.trim()).length)
  return rows
    .filter(({ known }) => known > 0)
    .toSorted((a, b) => b.known - a.known || filled(b) - filled(a) || a.at - b.at)[0]
}

/** Whether pasted text is a table rather than a list. */
export function looksLikeTable(text: string): boolean {
  const header = headerOf(text)
  return header !== undefined && header.names.length > 1 && (header.at === 0 || header.known > 1)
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
  for (let rest = text, read = 0; rest;) {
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
    if (repeatsHeader || row.every((cell) => !cell.trim())) continue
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
      ...(untitled.length > 0
        ? [`Left out ${counted(untitled.length, 'row')} with no title: ${untitled.slice(0, 20).join(', ')}.`]
        : []),
    ],
  }
}
