import type { HttpEntry } from '../../../tools/http/entry'
import type { McpEntry } from '../../../tools/mcp/entry'
import type { CodeProblem } from '../../../worker/api'
import type { Bind } from '../controls/use-fields'
import type { CaseForm } from './case-form'

/** The part of a tool's form that its kind reads and writes. */
export interface KindForm {
  readonly name: string
  readonly fallback: CaseForm
  readonly code: string
  readonly method: HttpEntry['method']
  readonly url: string
  readonly headers: string
  readonly body: string
  readonly tool: string
  readonly listed?: McpEntry['listed']
}

export interface KindProps {
  readonly bind: Bind<KindForm>
  /** What keeps the code from loading, or else what the last try threw. */
  readonly fault?: CodeProblem
}
