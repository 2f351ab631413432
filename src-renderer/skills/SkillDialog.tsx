import { type ReactElement, useState } from 'react'
import { show } from '../app/overlays.tsx'
import { openTask } from '../app/route.ts'
import { useStructuredAgents } from '../data/agents.ts'
import { call } from '../data/client.ts'
import { useDraft } from '../data/drafts.ts'
import { useProject } from '../data/projects.ts'
import { Dialog } from '../ui/Dialog.tsx'
import { Select, TextArea } from '../ui/fields.tsx'
import { Notice } from '../ui/layout.tsx'

const SKILLS = {
  bootstrap: {
    title: 'Bootstrap from the code',
    does: 'An agent reads the code and proposes features and workflows, each with a confidence. Nothing enters the tree until you accept it.',
    asks: 'Anything to focus on or leave out? (optional)',
  },
  brainstorm: {
    title: 'Brainstorm',
    does: 'An agent talks an idea through with you: Discovery, Product, Design and Specification. It ends in a design and planned features for you to approve.',
    asks: 'What would you like to think through?',
  },
}

type Skill = keyof typeof SKILLS

function SkillDialog({
  projectId,
  skill,
  onClose,
}: {
  projectId: number
  skill: Skill
  onClose: () => void
}): ReactElement {
  const { title, does, asks } = SKILLS[skill]
  const [text, setText] = useDraft(`${skill}:${projectId}`)
  const agents = useStructuredAgents()?.filter(({ driver }) => driver !== 'sample')
  const usual = useProject(projectId)?.settings.instanceId
  const [chosen, setChosen] = useState<number>()
  const agent = agents?.find(({ id }) => id === (chosen ?? usual)) ?? agents?.[0]
  const run = async (): Promise<void> => {
    openTask(await call('skill.start', { projectId, skill, text, instanceId: agent?.id }))
    setText('')
  }
  return (
    <Dialog
      title={title}
      onClose={onClose}
      submit={{ label: 'Start', run, disabled: !agent || (skill === 'brainstorm' && !text.trim()) }}
      footer={
        agent && (
          <Select
            aria-label="Agent"
            value={agent.id}
            onChange={({ target }) => setChosen(Number(target.value))}
          >
            {agents?.map(({ id, name }) => (
              <option key={id} value={id}>
                {name}
              </option>
            ))}
          </Select>
        )
      }
    >
      <p className="text-muted">{does}</p>
      <TextArea
        autoFocus
        aria-label="Prompt"
        placeholder={asks}
        className="min-h-24"
        value={text}
        onChange={({ target }) => setText(target.value)}
      />
      {agents?.length === 0 && (
        <Notice tone="needs">
          This needs a coding agent, and none is installed. Settings says how to get one.
        </Notice>
      )}
    </Dialog>
  )
}

export function showSkill(projectId: number, skill: Skill): void {
  show((onClose) => <SkillDialog projectId={projectId} skill={skill} onClose={onClose} />)
}
