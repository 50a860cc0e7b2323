import type { Access } from '../agent/access'
import { execute } from '../agent/actions/run'
import { initialState } from '../agent/state'
import { checkArgumentsSafely, failure } from '../agent/tool'
import { testCondition } from '../debugger/condition'
import type { ToolOutput } from '../log/events'
import type { Model } from '../log/request'
import { listenersIn } from '../plugins/user-hooks/user-hook'
import { type Diagnosis, listModels, testConnection } from '../providers/connection-test'
import type { Environment } from '../sandbox/environment'
import { CodeError } from '../sandbox/program'
import { toTool } from '../tools'
import type { ToolEntry } from '../tools/entries'
import type { McpServer } from '../tools/mcp/entry'
import type { Offer } from '../tools/mcp/listing'
import { checkScript } from '../tools/script'
import { forUser } from '../tools/wrong-arguments'

export interface CodeProblem {
  readonly message: string
  readonly line?: number
}

/** Checks and tries what the user is editing. Nothing here is logged. */
export class EditorChecks {
  #trying = new AbortController()

  constructor(private readonly environment: Environment) {}

  async checkCondition(condition: string): Promise<void> {
    await testCondition(this.environment.sandbox, condition, [])
  }

  async checkCode(kind: 'script' | 'hook', code: string): Promise<CodeProblem | undefined> {
    try {
      await (kind === 'script' ? checkScript : listenersIn)(this.environment.sandbox, code)
      return undefined
    } catch (error) {
      if (error instanceof CodeError) return { message: error.message, line: error.line }
      throw error
    }
  }

  /** Runs one call as the loop would, but without hooks or a real tool's mocked results. Its writes are reported, not made. */
  async tryTool(entry: ToolEntry, text: string, files: Map<string, string>): Promise<ToolOutput> {
    const isReal = entry.kind !== 'mock' && entry.kind !== 'manual'
    const tool = toTool(isReal ? { ...entry, cases: undefined } : entry, this.environment)
    const problem = await checkArgumentsSafely(tool, text)
    if (problem) return failure(forUser(problem))

    this.#trying = new AbortController()
    const context = {
      state: { ...initialState(), files },
      signal: this.#trying.signal,
      note: () => {},
    }
    return execute({ callId: '', name: tool.name, arguments: text, tool }, context)
  }

  cancelTry(): void {
    this.#trying.abort(new Error('Cancelled.'))
  }

  testConnection(config: Model, key: string): Promise<Diagnosis> {
    return testConnection(config, this.#typed(key))
  }

  listModels(config: Model, key: string): Promise<string[]> {
    return listModels(config, this.#typed(key))
  }

  /** For an address that the user is typing, with a key that is not kept yet. */
  #typed(key: string): Access {
    return {
      secret: (origin, name) => (!name && key) || this.environment.secret(origin, name),
      assertEnabled: () => {},
    }
  }

  async listMcpTools(server: McpServer): Promise<Offer> {
    const { mcpClientsOf } = await import('../tools/mcp/clients')
    return mcpClientsOf(this.environment).list(server)
  }

  async withMcpSchemas(entries: ToolEntry[]): Promise<ToolEntry[]> {
    const { withMcpSchemas } = await import('../tools/mcp/describe')
    return withMcpSchemas(entries, this.environment)
  }
}
