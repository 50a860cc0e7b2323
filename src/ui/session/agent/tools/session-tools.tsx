import type { ReactNode } from 'react'
import { type Breakpoint, debugSlice } from '../../../../debugger/state'
import type { AgentFile } from '../../../../formats/agent-file'
import { changeAgent, changeBreakpoints } from '../../../base/stores/debugging'
import { useSession } from '../../../base/stores/session'
import { ToolList } from '../../../base/tools/tool-list'
import type { Renaming, ToolOwner } from '../../../base/tools/tool-owner'
import { changeWithUndo } from '../undoable-change'

export function SessionTools({ agent }: { readonly agent: AgentFile }): ReactNode {
  const owner: ToolOwner = {
    agent,
    change: changeAgent,
    changeWithUndo: (changes, text) => changeWithUndo(agent, changes, text),
    files: () => useSession.getState().view.state.files,
    followRenaming: moveBreakpoint,
  }

  return <ToolList owner={owner} />
}

function moveBreakpoint({ from, to }: Renaming): void {
  const { breakpoints } = debugSlice.of(useSession.getState().view.trace.head)
  const isOn = (name: string, { kind, value }: Breakpoint): boolean =>
    kind === 'tool' && value === name
  if (!breakpoints.some((breakpoint) => isOn(from, breakpoint))) return

  changeBreakpoints((list) =>
    list
      .filter((breakpoint) => !isOn(to, breakpoint))
      .map((breakpoint) => (isOn(from, breakpoint) ? { ...breakpoint, value: to } : breakpoint)),
  )
}
