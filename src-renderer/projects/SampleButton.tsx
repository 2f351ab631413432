import { FlaskConical } from 'lucide-react'
import type { ComponentProps, ReactElement } from 'react'
import { navigate } from '../app/route.ts'
import { call } from '../data/client.ts'
import { usePending } from '../data/usePending.ts'
import { Button } from '../ui/Button.tsx'

export function SampleButton({
  onMade,
  ...rest
}: ComponentProps<typeof Button> & { onMade?: () => void }): ReactElement {
  const [making, attempt] = usePending()
  const make = async (): Promise<void> => {
    const { id } = await call('project.sample', {})
    navigate({ screen: 'board', projectId: id })
    onMade?.()
  }
  return (
    <Button icon={FlaskConical} disabled={making} onClick={() => attempt(make)} {...rest}>
      {making ? 'Making the sample…' : 'Try the sample project'}
    </Button>
  )
}
