import { type ReactElement, useState } from 'react'
import { BLANK_FIELDS, type Entry } from '#shared/tree.ts'
import { openEntry } from '../app/route.ts'
import { call } from '../data/client.ts'
import { Button, Expander } from '../ui/Button.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import { Field, Input, TextArea } from '../ui/fields.tsx'
import { Section } from '../ui/layout.tsx'
import { warn } from './conflicts.tsx'
import { changesOf, suggestedKey, type Typed, useEntryDrafts } from './draft.ts'
import type { Tree } from './entryActions.tsx'
import { EntryDetails } from './EntryDetails.tsx'
import { LinkLine } from './links.tsx'
import { useFound } from './useFound.ts'
import { symbolText } from './values.ts'

const SIMILAR_SHOWN = 3

function Similar({
  tree,
  text,
  onOpen,
}: {
  tree: Tree
  text: string
  onOpen: () => void
}): ReactElement | null {
  const similar = useFound(tree, text.trim())?.entries.slice(0, SIMILAR_SHOWN)
  if (!similar?.length) return null
  return (
    <div className="rounded-lg bg-sunken p-2.5">
      <Section title="Is it one of these?">
        <div className="flex flex-col gap-1.5" onClick={onOpen}>
          {similar.map((entry) => (
            <LinkLine key={entry.id} {...tree} link={entry}>
              <code className="text-xs">{entry.key}</code>
            </LinkLine>
          ))}
        </div>
      </Section>
    </div>
  )
}

interface EntryDialogProps {
  tree: Tree
  /** The entry to edit. Without it the dialog adds one, beginning with `start`. */
  entry?: Entry
  start?: Partial<Typed>
  onClose: () => void
}

export function EntryDialog({ tree, entry, start, onClose }: EntryDialogProps): ReactElement {
  const { projectId, kind } = tree
  const id = `${projectId}:${kind}:${entry?.id ?? JSON.stringify(start)}`
  const draft = useEntryDrafts((drafts) => drafts[id])
  const saved = entry ?? BLANK_FIELDS
  const typed = { ...start, ...draft?.typed }
  const fields = { ...saved, symbols: saved.symbols.map(symbolText), ...typed }
  const form = { ...fields, key: typed.key ?? entry?.key ?? suggestedKey(fields) }
  const [expanded, setExpanded] = useState(entry !== undefined || kind === 'workflow')
  const discard = (): void => void useEntryDrafts.setState({ [id]: undefined })
  const edit = (change: Partial<Typed>): void => {
    const touched = Object.fromEntries(Object.entries(saved).filter(([field]) => field in change))
    useEntryDrafts.setState({
      [id]: { typed: { ...draft?.typed, ...change }, basedOn: { ...touched, ...draft?.basedOn } },
    })
  }
  const save = async (): Promise<void> => {
    const [key, changes] = [form.key.trim(), changesOf(typed)]
    if (entry) {
      warn(await call('entry.update', { ...tree, key: entry.key, changes, basedOn: draft?.basedOn ?? {} }))
      if (typed.key !== undefined) await call('entry.rekey', { ...tree, key: entry.key, newKey: key })
    } else warn(await call('entry.add', { ...tree, key, fields: { ...changes, name: form.name } }))
    discard()
    openEntry(projectId, kind, typed.key === undefined ? form.key : key)
  }

  return (
    <Dialog
      wide
      title={entry ? `Edit ${kind}` : `Add a ${kind}`}
      onClose={onClose}
      submit={{ label: entry ? 'Save' : 'Add', run: save, disabled: !form.name.trim() || !form.key.trim() }}
      footer={
        draft && (
          <Button look="quiet" className="-ml-2.5" onClick={discard}>
            {entry ? 'Discard changes' : 'Discard draft'}
          </Button>
        )
      }
    >
      {!entry && <p className="text-muted">This describes it in the tree, and starts no agent.</p>}
      <div className="grid grid-cols-2 gap-3">
        <Field label="Name">
          <Input
            autoFocus
            maxLength={300}
            value={form.name}
            onChange={({ target }) => edit({ name: target.value })}
          />
        </Field>
        <Field label="Key" hint={entry && form.key !== entry.key && 'Every link to it follows.'}>
          <Input
            placeholder={kind === 'feature' ? 'AUTH.login' : 'USER.sign_up'}
            className="font-mono text-sm"
            value={form.key}
            onChange={({ target }) => edit({ key: target.value })}
          />
        </Field>
      </div>
      <Field label="Description">
        <TextArea
          placeholder="What it does, in a user’s words"
          value={form.description}
          onChange={({ target }) => edit({ description: target.value })}
        />
      </Field>
      {!entry && <Similar tree={tree} text={`${form.name} ${form.description}`} onOpen={onClose} />}
      {!entry && (
        <Expander expanded={expanded} onExpand={setExpanded} className="-ml-2.5 self-start">
          Details
        </Expander>
      )}
      {expanded && <EntryDetails tree={tree} form={form} edit={edit} />}
    </Dialog>
  )
}
