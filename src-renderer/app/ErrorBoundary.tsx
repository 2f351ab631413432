import { TriangleAlert } from 'lucide-react'
import { Component, type ReactNode } from 'react'
import { messageOf } from '#shared/problem.ts'
import { queries } from '../data/client.ts'
import { Button } from '../ui/Button.tsx'
import { Empty } from '../ui/layout.tsx'

export class ErrorBoundary extends Component<{ children: ReactNode }, { message: string | null }> {
  override state = { message: null }

  static getDerivedStateFromError(error: unknown): { message: string } {
    return { message: messageOf(error) }
  }

  #retry = (): void => {
    void queries.resetQueries({ predicate: ({ state }) => state.status === 'error' })
    this.setState({ message: null })
  }

  override render(): ReactNode {
    if (this.state.message === null) return this.props.children
    return (
      <div role="alert" className="flex h-full">
        <Empty icon={TriangleAlert} title="This could not be shown">
          <code className="wrap-anywhere text-fail">{this.state.message}</code>
          <p>Your tasks and agents are not affected.</p>
          <Button onClick={this.#retry}>Try again</Button>
        </Empty>
      </div>
    )
  }
}
