import { keepPreviousData } from '@tanstack/react-query'
import { type ReactElement, useState } from 'react'
import { useDebounce } from 'use-debounce'
import { slugOf } from '#shared/format.ts'
import { SAMPLE_REQUEST } from '#shared/sample.ts'
import { MAX_TITLE_CHARS } from '#shared/task.ts'
import type { Entry } from '#shared/tree.ts'
import { openEntry } from '../app/route.ts'
import { useStructuredAgents } from '../data/agents.ts'
import { call, useRead } from '../data/client.ts'
import { useFormDraft } from '../data/drafts.ts'
import { acceptFiles, AttachButton, FileChips } from '../editor/attachments.tsx'
import { useAgents } from '../editor/TaskOptions.tsx'
import { useUploads } from '../editor/uploads.ts'
import { EntryIcon } from '../tree/links.tsx'
import { Button, Expander } from '../ui/Button.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import { Checkbox, Field, ignoreEnter, Input, Select, TextArea } from '../ui/fields.tsx'
import { Notice } from '../ui/layout.tsx'
import { type Choices, FeatureOptions, USUAL } from './FeatureOptions.tsx'

/** A proposal searches the tree, so it waits for a pause in the typing. */
const PAUSE_MS = 300
const PLACES_SHOWN = 50

type Naming = Record<'name' | 'key' | 'slug' | 'parentKey', string>

/** Only what the person typed of the naming is kept. The rest follows the request. */
interface Draft extends Choices {
  request: string
  naming: Partial<Naming>
}

function namingOf(proposal: Partial<Record<keyof Naming, string | null>>, typed: Partial<Naming>): Naming {
  const name = typed.name ?? proposal.name ?? ''
  return {
    name,
    key: typed.key ?? proposal.key ?? '',
    slug: typed.slug ?? (typed.name ? slugOf(name) : (proposal.slug ?? '')),
    parentKey: typed.parentKey ?? proposal.parentKey ?? '',
  }
}

interface NewFeatureProps {
  projectId: number
  /** A planned feature to build, or an active one to change. */
  feature?: Entry
  onClose: () => void
}

export function NewFeatureDialog({ projectId, feature, onClose }: NewFeatureProps): ReactElement {
  const draftKey = `feature:${projectId}:${feature?.id ?? 'new'}`
  const isPlanned = feature?.status === 'planned'
  const blank: Draft = {
    ...USUAL,
    request: isPlanned ? feature.description || feature.name : '',
    naming: isPlanned ? { name: feature.name } : {},
  }
  const [draft, setDraft] = useFormDraft(draftKey, blank)
  const { request, naming: typed, ...choices } = draft
  const edit = (change: Partial<Draft>): void => setDraft({ ...draft, ...change })
  // Options that a draft brings back must not apply unseen.
  const [expanded, setExpanded] = useState(JSON.stringify(choices) !== JSON.stringify(USUAL))
  const { uploads, attach, detach } = useUploads(draftKey)
  const discard = (): void => {
    setDraft(null)
    detach(...uploads)
  }

  const [paused] = useDebounce(request, PAUSE_MS)
  const { data: proposal } = useRead(
    'iteration.propose',
    { projectId, request: paused },
    { enabled: paused.trim() !== '', placeholderData: keepPreviousData, gcTime: 0 },
  )
  const rows = useRead('tree.outline', { projectId, kind: 'feature' }).data ?? []
  const own = { ...typed, ...(feature && { key: feature.key }) }
  const naming = namingOf(proposal ?? {}, own)
  const known = own.key === undefined ? undefined : rows.find(({ key }) => key === own.key?.trim())
  const agents = useStructuredAgents()
  const { usual } = useAgents(projectId)
  const agent = agents?.find(({ id }) => id === choices.instanceId) ?? usual

  const start = async (): Promise<void> => {
    // The proposal on show may be that of fewer words, or have a key that has been taken since.
    const final = namingOf(await call('iteration.propose', { projectId, request }), own)
    const input = {
      projectId,
      request,
      uploads,
      ...choices,
      ...final,
      parentKey: final.parentKey.trim() || null,
    }
    const card = await call('iteration.create', input)
    discard()
    openEntry(projectId, 'feature', card.feature?.key ?? final.key)
  }
  const box = (name: keyof Naming, label: string, more = {}): ReactElement => (
    <Field label={label}>
      <Input
        value={naming[name]}
        maxLength={MAX_TITLE_CHARS}
        placeholder={proposal ? undefined : 'Proposing…'}
        className={name === 'name' ? '' : 'font-mono text-sm'}
        onChange={({ target }) => edit({ naming: { ...typed, [name]: target.value } })}
        {...more}
      />
    </Field>
  )
  const verb = isPlanned ? 'Build' : 'New iteration of'

  return (
    <Dialog
      wide
      title={feature ? `${verb} ${feature.name}` : 'New feature'}
      onClose={onClose}
      submit={{ label: 'Start', run: start, disabled: !request.trim() }}
      footer={
        (draft !== blank || uploads.length > 0) && (
          <Button look="quiet" className="-ml-2.5" onClick={discard}>
            Discard draft
          </Button>
        )
      }
    >
      <div className="flex flex-col gap-3" onKeyDown={ignoreEnter} {...acceptFiles(attach)}>
        <p className="text-muted">
          {choices.fast
            ? 'An agent builds it as one task, with no requirements or plan.'
            : 'An agent writes requirements and a plan. The plan’s tasks then build it on a branch of its own.'}
        </p>
        <TextArea
          autoFocus
          aria-label="Request"
          placeholder={
            feature ? 'What should change? A sentence is enough.' : 'What should it do? A sentence is enough.'
          }
          className="min-h-20"
          value={request}
          onChange={({ target }) => edit({ request: target.value })}
        />
        <FileChips files={uploads} onRemove={detach} />
        {agent?.driver === 'sample' && request !== SAMPLE_REQUEST && (
          <Notice className="flex items-center justify-between gap-2">
            The sample agent is a script, and can build only this: “{SAMPLE_REQUEST}”
            <Button size="small" onClick={() => edit({ request: SAMPLE_REQUEST })}>
              Use it
            </Button>
          </Notice>
        )}
        {request.trim() && (
          <div className="grid grid-cols-2 gap-x-3 gap-y-2">
            {box('name', known ? 'Name of this iteration' : 'Name')}
            {box('slug', 'Slug, for its branch')}
            {!feature && box('key', 'Key')}
            {!feature &&
              !known &&
              box('parentKey', 'Place in the tree', {
                list: 'places',
                placeholder: 'The key of its parent, if any',
              })}
            <datalist id="places">
              {rows
                .filter(({ key, name }) =>
                  `${key} ${name}`.toLowerCase().includes(naming.parentKey.toLowerCase()),
                )
                .slice(0, PLACES_SHOWN)
                .map(({ key, name }) => (
                  <option key={key} value={key} label={name} />
                ))}
            </datalist>
          </div>
        )}
        {!feature && known && <Notice>This starts an iteration of {known.name}, and adds no feature.</Notice>}
        {!feature && request.trim() && !!proposal?.similar.length && (
          <div role="group" aria-label="Similar features" className="flex flex-wrap items-center gap-1.5">
            <span className="text-sm text-muted">Similar. Pick one to change it instead:</span>
            {proposal.similar.map(({ key, name, status }) => (
              <Button
                key={key}
                size="small"
                title={key}
                aria-pressed={key === known?.key}
                className="max-w-56 aria-pressed:border-text"
                onClick={() => edit({ naming: { ...typed, key: key === known?.key ? undefined : key } })}
              >
                <EntryIcon status={status} />
                <span className="truncate">{name}</span>
              </Button>
            ))}
          </div>
        )}
        <div className="flex items-center gap-1.5">
          <Select
            aria-label="Agent"
            className="max-w-64"
            value={choices.instanceId ?? ''}
            onChange={({ target }) => edit({ instanceId: Number(target.value) || null })}
          >
            <option value="">{usual ? `Default: ${usual.name}` : 'No agent found'}</option>
            {agents?.map(({ id, name }) => (
              <option key={id} value={id}>
                {name}
              </option>
            ))}
          </Select>
          <AttachButton onAdd={attach} />
          <Checkbox checked={choices.fast} onChange={({ target }) => edit({ fast: target.checked })}>
            Fast: straight to one task
          </Checkbox>
          <Expander expanded={expanded} onExpand={setExpanded} className="ml-auto">
            Gates and options
          </Expander>
        </div>
        {expanded && (
          <FeatureOptions
            projectId={projectId}
            rows={rows.filter((row) => row !== known)}
            choices={choices}
            edit={edit}
          />
        )}
      </div>
    </Dialog>
  )
}
