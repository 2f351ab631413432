import type { Edit, Files, Job } from './script.ts'
import type { Turn } from './turn.ts'

export const SCRIPTED = "I am Forge's sample agent: a script, with no model behind it."

/** The task's edit, if the files already hold it. */
function editMade(turn: Turn, task: Job): Edit | undefined {
  return (task.question?.options ?? [''])
    .map((answer) => task.edit(answer))
    .find(({ files }) => Object.entries(files).every(([name, text]) => turn.contentOf(name).startsWith(text)))
}

/** False, having said so, if an edit was denied. */
async function writeAll(turn: Turn, files: Files): Promise<boolean> {
  for (const [name, text] of Object.entries(files)) {
    if (turn.contentOf(name) === text || (await turn.write(name, text))) continue
    await turn.say(`I was not allowed to write \`${name}\`, so the work is unfinished.`)
    return false
  }
  return true
}

function conclude(turn: Turn, task: Job, summary: string): Promise<void> {
  return turn.say(`${summary}\n\nCommit message: ${task.title}`)
}

async function implement(turn: Turn, task: Job, prompt: string): Promise<void> {
  await turn.say(`${SCRIPTED} My edits are real.`)
  await turn.read(task.reads)
  await turn.say(task.approach)
  // An answer that was given after this process had ended comes in the prompt.
  const given = task.question?.options.find((option) => prompt.includes(option))
  const edit = task.edit(given ?? (task.question ? await turn.ask(task.question) : ''))
  if (!(await writeAll(turn, edit.files))) return
  if (task.command) await turn.run(task.command)
  await conclude(turn, task, edit.summary)
}

async function revise(turn: Turn, task: Job): Promise<void> {
  const additions = Object.entries(task.revision.files).filter(
    ([name, text]) => !turn.contentOf(name).includes(text),
  )
  if (additions.length === 0) {
    return conclude(
      turn,
      task,
      'My script has one revision of this task, and I have made it. I changed nothing.',
    )
  }
  await turn.say('A script cannot understand your request, so I will make the one revision that I know.')
  const files = Object.fromEntries(additions.map(([name, text]) => [name, turn.contentOf(name) + text]))
  if (await writeAll(turn, files)) await conclude(turn, task, task.revision.summary)
}

function plan(task: Job): string {
  const steps = Object.keys(task.edit('').files).map((name, index) => `${index + 1}. Write \`${name}\`.`)
  return `# ${task.title}\n\n${SCRIPTED} ${task.approach}\n\n${steps.join('\n')}`
}

function verdictOf(approves: boolean, summary: string): string {
  const verdict = { verdict: approves ? 'approve' : 'request_changes', summary, findings: [] }
  return `${SCRIPTED}\n\n\`\`\`json\n${JSON.stringify(verdict)}\n\`\`\``
}

async function test(turn: Turn): Promise<void> {
  const passed = await turn.run(['node', '--test'])
  const summary = `Scripted test: \`node --test\` ${passed ? 'passed' : 'did not pass'}. I tried nothing else.`
  await turn.say(verdictOf(passed, summary))
}

function opinion(known: boolean): string {
  const summary = known
    ? 'Scripted opinion: the files hold the edit in my script. I judged nothing else.'
    : 'Scripted opinion: this is not the edit in my script, so I cannot vouch for it.'
  return verdictOf(known, summary)
}

/** Answers one prompt. The files say how far the task has come, so an interrupted turn can be resumed. */
export async function perform(turn: Turn, task: Job | undefined, prompt: string): Promise<void> {
  const made = task && editMade(turn, task)
  if (prompt.includes('You are testing')) return test(turn)
  if (prompt.includes('You are reviewing')) return turn.say(opinion(made !== undefined))
  if (!task) {
    return turn.say(
      `${SCRIPTED} This task is not in my script, so I cannot do it and have changed nothing. Give it to a real agent, such as Claude Code or Codex.`,
    )
  }
  if (prompt.includes('Write a plan')) return turn.say(plan(task))
  if (!made) return implement(turn, task, prompt)
  if (prompt.includes('Changes were requested')) return revise(turn, task)
  if (task.command && prompt.includes('is now allowed')) await turn.run(task.command)
  return conclude(turn, task, `${made.summary} My script has no further step.`)
}
