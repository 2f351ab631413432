import type { ReactElement } from 'react'
import { ENTRY_STATUSES, FIELD_LABELS, MODIFICATIONS } from '#shared/tree.ts'
import { Field, Lines, Select, TextArea } from '../ui/fields.tsx'
import type { Typed } from './draft.ts'
import type { Tree } from './entryActions.tsx'
import { EntryPicker } from './EntryPicker.tsx'

interface EntryDetailsProps {
  tree: Tree
  form: Typed
  edit: (change: Partial<Typed>) => void
}

/** Every field but the name, the key and the description. */
export function EntryDetails({ tree, form, edit }: EntryDetailsProps): ReactElement {
  const text = (
    field: 'technicalNotes' | 'purpose' | 'mermaid' | 'importantMessage',
    hint: string,
  ): ReactElement => (
    <Field label={FIELD_LABELS[field]}>
      <TextArea
        placeholder={hint}
        value={form[field]}
        onChange={({ target }) => edit({ [field]: target.value })}
      />
    </Field>
  )
  const lines = (field: 'steps' | 'files' | 'symbols' | 'commits', hint: string): ReactElement => (
    <Field label={FIELD_LABELS[field]}>
      <Lines
        placeholder={hint}
        className={field === 'steps' ? '' : 'font-mono text-sm'}
        spellCheck={field === 'steps'}
        value={form[field]}
        onChange={(value) => edit({ [field]: value })}
      />
    </Field>
  )
  const choice = (
    field: 'status' | 'beingModified' | 'confidence',
    options: readonly string[],
    hint: string,
  ): ReactElement => (
    <Field label={FIELD_LABELS[field]} hint={hint}>
      <Select
        className="capitalize"
        value={form[field]}
        onChange={({ target }) => edit({ [field]: target.value })}
      >
        {[...new Set([...options, form[field]])].map((option) => (
          <option key={option} value={option}>
            {option.toLowerCase() || 'none'}
          </option>
        ))}
      </Select>
    </Field>
  )
  const isFeature = tree.kind === 'feature'
  return (
    <>
      {isFeature ? (
        text('technicalNotes', 'How it works and what to watch for, told to a developer')
      ) : (
        <>
          {text('purpose', 'Why it exists in the system')}
          {lines('steps', 'One on each line')}
        </>
      )}
      <div className="grid grid-cols-2 gap-3">
        <EntryPicker
          {...tree}
          label="Parent"
          except={form.key}
          keys={form.parentKey ? [form.parentKey] : []}
          onChange={(keys) => edit({ parentKey: keys.at(-1) ?? null })}
        />
        <EntryPicker
          projectId={tree.projectId}
          kind="feature"
          label={isFeature ? 'Uses' : 'Depends on'}
          except={isFeature ? form.key : undefined}
          keys={form.uses}
          onChange={(uses) => edit({ uses })}
        />
        {isFeature && lines('files', 'One path on each line')}
        {isFeature && lines('symbols', 'signIn in src/auth.ts')}
        {isFeature ? lines('commits', 'One on each line') : text('mermaid', 'Mermaid text')}
        {text('importantMessage', 'What the next person or agent must know')}
      </div>
      <div className="grid grid-cols-3 gap-3">
        {choice('status', ENTRY_STATUSES, 'Active once it is in the code.')}
        {choice('beingModified', MODIFICATIONS, 'Tells agents of work under way.')}
        {choice('confidence', ['', 'HIGH', 'MEDIUM', 'LOW'], 'How sure this description is.')}
      </div>
    </>
  )
}
