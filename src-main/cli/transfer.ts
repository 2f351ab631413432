import { readFile } from 'node:fs/promises'
import { buffer } from 'node:stream/consumers'
import { type Command, Option } from 'commander'
import { exportedText } from '#shared/export.ts'
import { counted } from '#shared/format.ts'
import { textOfFile } from '#shared/text.ts'
import type { Call } from './client.ts'
import { plain, print } from './output.ts'

export function addTransferCommands(program: Command, call: Call, projectId: () => Promise<number>): void {
  program
    .command('import <file>')
    .description(
      'add the tasks of a CSV or Markdown file, or with - of standard input, that the project lacks',
    )
    .option('--preview', 'only show what would be added')
    .option('--closed', 'also add those that are finished or cancelled there')
    .action(async (name: string, { preview, closed }: { preview?: boolean; closed?: boolean }) => {
      const text = textOfFile(name, name === '-' ? await buffer(process.stdin) : await readFile(name))
      const { previewId, tasks, notes } = await call('import.preview', {
        projectId: await projectId(),
        source: { kind: 'text', name, text },
      })
      const wanted = tasks.flatMap((task, row) => (closed || !task.closed ? { ...task, row } : []))
      const fresh = wanted.filter(({ exists }) => exists === null)
      const added = preview ? 0 : await call('import.apply', { previewId, rows: fresh.map(({ row }) => row) })
      const total = `${preview ? 'Would add' : 'Added'} ${counted(preview ? fresh.length : added, 'task')}`
      const rest = `${wanted.length - fresh.length} already there, ${tasks.length - wanted.length} closed.`
      print(
        program,
        { added, tasks, notes },
        [...fresh.map(({ title }) => title), ...notes, `${total}; ${rest}`].join('\n'),
      )
    })

  program
    .command('export')
    .description("print the project's tasks")
    .addOption(new Option('--format <format>').choices(['csv', 'json']).default('csv'))
    .action(async ({ format }: { format: 'csv' | 'json' }) => {
      const wanted = { projectId: await projectId(), format: program.opts()['json'] ? 'json' : format }
      for await (const text of exportedText((afterNumber) =>
        call('export.tasks', { ...wanted, afterNumber }),
      ))
        process.stdout.write(process.stdout.isTTY ? plain(text) : text)
    })
}
