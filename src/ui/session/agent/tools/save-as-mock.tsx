import type { ReactNode } from 'react'
import { parseArguments } from '../../../../lib/json'
import type { ToolOutput } from '../../../../log/events'
import { withCase } from '../../../../tools/mock'
import { Button } from '../../../base/controls/button'
import { attempt } from '../../../base/stores/notices'
import { useView } from '../../../base/stores/session'
import { agentOf } from '../../../base/stores/sessions'
import { changeWithUndo } from '../undoable-change'

interface SaveProps {
  readonly name: string
  readonly text: string
  readonly output: ToolOutput
}

/** Makes a tool give this result to these arguments from now on, without running. */
export function SaveAsMock({ name, text, output }: SaveProps): ReactNode {
  const agent = agentOf(useView().state)
  const { tools } = agent
  const input = parseArguments(text)
  if (input === undefined || !tools.some((tool) => tool.name === name)) return null

  const save = (): Promise<void> => {
    const mocked = tools.map((tool) =>
      tool.name === name ? { ...tool, cases: withCase(tool.cases ?? [], input, output) } : tool,
    )
    const mark = output.simulated ? ' It stays marked as simulated.' : ''
    const notice = `${name} now gives this result to these arguments, without running.${mark}`

    return changeWithUndo(agent, { tools: mocked }, notice)
  }

  return (
    <Button
      title="Give this result whenever the arguments are the same"
      onClick={() => attempt(save())}
    >
      Save as mock
    </Button>
  )
}
