import { git, gitFields } from '../git/run.ts'

/** GitHub's limits, with room to spare in the body. */
const TITLE_CHARS = 256
const BODY_CHARS = 60_000

const TEMPLATE = /^(\.github\/|docs\/)?pull_request_template(\.md|\.txt)?$/i
const ABOUT_CHANGE = /summary|description|overview|what|why|change/i
const ABOUT_TESTS = /test|verif/i

/** The template as the base commit has it, so that a task cannot write its own. */
export async function readTemplate(repo: string, base: string): Promise<string> {
  const paths = await gitFields(repo, 'ls-tree -z --name-only ? -- . .github/ docs/', [base])
  // GitHub looks in .github, then at the top, then in docs.
  const found = paths.filter((path) => TEMPLATE.test(path))
  const path =
    found.find((each) => each.startsWith('.')) ?? found.find((each) => !each.includes('/')) ?? found[0]
  return path ? git(repo, 'cat-file blob', [`${base}:${path}`]) : ''
}

/** The first line of a landing message, and the rest. */
export function splitMessage(message: string): { title: string; rest: string } {
  const [first = '', ...others] = message.split('\n')
  return { title: first.trim().slice(0, TITLE_CHARS), rest: others.join('\n').trim() }
}

/** Puts each part under the template's heading for it, or else at the top and the end. It ticks no box. */
export function fillTemplate(template: string, summary: string, tests: string): string {
  const lines = template.split(/\r?\n/)
  const heading = (about: RegExp, not = -1): number =>
    lines.findIndex((line, at) => at !== not && /^#+ /.test(line) && about.test(line))
  const forTests = heading(ABOUT_TESTS)
  const forSummary = heading(ABOUT_CHANGE, forTests)
  const under = new Map([
    [forSummary, summary],
    [forTests, tests],
  ])
  const filled = lines.map((line, at) => (under.get(at) ? `${line}\n\n${under.get(at)}` : line)).join('\n')
  const parts = [forSummary < 0 && summary, filled.trim(), forTests < 0 && tests]
  return parts.filter(Boolean).join('\n\n').slice(0, BODY_CHARS)
}
