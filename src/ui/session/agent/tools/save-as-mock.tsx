import type { ReactNode } from 'react'
import { parseArguments } from '../../../../lib/json'
import type { ToolOutput } from '../../../../log/events'
import { withCase } from '../../../../tools/mock'
import { Button } from '../../../base/controls/button'
import { changeAgent } from '../../../base/stores/debugging'
import { attempt, notify } from '../../../base/stores/notices'
import { useView } from '../../../base/stores/session'
import { agentOf } from '../../../base/stores/sessions'

interface SaveProps {
  readonly name: string
  readonly text: string
  readonly output: ToolOutput
}

/** Makes a tool give this result to these arguments from now on, without running. */
export function SaveAsMock({ name, text, output }: SaveProps): ReactNode {
  const { tools } = agentOf(useView().state)
  const input = parseArguments(text)
  if (input === undefined || !tools.some((tool) => tool.name === name)) return null

  const save = async (): Promise<void> => {
    await changeAgent({
      tools: tools.map((tool) =>
        tool.name === name ? { ...tool, cases: withCase(tool.cases ?? [], input, output) } : tool,
      ),
    })
    notify({
      text: `${name} now gives this result to these arguments, without running.`,
      undo: () => changeAgent({ tools }),
    })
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
