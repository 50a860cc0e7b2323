import { Component, type ReactNode } from 'react'
import { messageOf } from '../../../lib/errors'
import { Button } from './button'

/** Keeps a panel that throws from taking the page with it. */
export class Boundary extends Component<{ children: ReactNode }, { problem?: string }> {
  override state: { problem?: string } = {}

  static getDerivedStateFromError(error: unknown): { problem: string } {
    return { problem: messageOf(error) }
  }

  override render(): ReactNode {
    if (this.state.problem === undefined) return this.props.children

    return (
      <div className="empty" role="alert">
        <p>This panel failed: {this.state.problem}</p>
        <Button onClick={() => this.setState({ problem: undefined })}>Try again</Button>
      </div>
    )
  }
}
