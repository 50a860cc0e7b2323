import type { AgentFile } from '../../../formats/agent-file'

export interface Renaming {
  readonly from: string
  readonly to: string
}

/** Whatever has the agent whose tools are edited: a session, or a column of an experiment. */
export interface ToolOwner {
  readonly agent: AgentFile
  change(changes: Partial<AgentFile>): Promise<void>
  /** Also shows `text` in a notice, with an Undo. */
  changeWithUndo(changes: Partial<AgentFile>, text: string): Promise<void>
  /** The files that a tool sees when it is tried. */
  files(): Map<string, string>
  /** For what names a tool outside the agent. */
  followRenaming(renaming: Renaming): void
}
