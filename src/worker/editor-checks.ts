import { execute } from '../agent/actions/run'
import { initialState } from '../agent/state'
import { failure } from '../agent/tool'
import { testCondition } from '../debugger/condition'
import { type Grants, secretKey } from '../formats/grants'
import type { ToolOutput } from '../log/events'
import type { Model } from '../log/request'
import { listenersIn } from '../plugins/user-hooks/user-hook'
import type { Diagnosis } from '../providers/connection-test'
import type { Environment } from '../sandbox/environment'
import { CodeError } from '../sandbox/program'
import { toTool } from '../tools'
import type { ToolEntry } from '../tools/entries'
import type { McpServer } from '../tools/mcp/entry'
import type { Offer } from '../tools/mcp/listing'
import { checkScript } from '../tools/script'
import { forUser } from '../tools/wrong-arguments'

export type CodeKind = 'script' | 'hook' | 'assertion'

export interface CodeProblem {
  readonly message: string
  readonly line?: number
}

type TypedSecrets = Grants['secrets']

/** Checks and tries what the user is editing. Nothing here is logged. */
export class EditorChecks {
  #trying = new AbortController()

  constructor(private readonly environment: Environment) {}

  async checkCondition(condition: string): Promise<void> {
    await testCondition(this.environment.sandbox, condition, [])
  }

  async checkCode(kind: CodeKind, code: string): Promise<CodeProblem | undefined> {
    if (kind === 'assertion') {
      const { faultsIn } = await import('../experiments/grading/script')
      const [message] = await faultsIn(this.environment.sandbox, [code])
      return message === undefined ? undefined : { message }
    }

    try {
      await (kind === 'script' ? checkScript : listenersIn)(this.environment.sandbox, code)
      return undefined
    } catch (error) {
      if (error instanceof CodeError) return { message: error.message, line: error.line }
      throw error
    }
  }

  /** Runs one call as the loop would, but without hooks or a real tool's mocked results. Its writes are reported, not made. */
  async tryTool(
    entry: ToolEntry,
    text: string,
    files: Map<string, string>,
    typed: TypedSecrets,
  ): Promise<ToolOutput> {
    const environment = this.#withTyped(typed)
    const isReal = entry.kind !== 'mock' && entry.kind !== 'manual'
    const tool = toTool(isReal ? { ...entry, cases: undefined } : entry, environment)
    const { checkArgumentsSafely } = await import('../agent/check-arguments')
    const problem = await checkArgumentsSafely(tool, text)
    if (problem) return failure(forUser(problem))

    this.#trying = new AbortController()
    const context = {
      state: { ...initialState(), files },
      signal: this.#trying.signal,
      note: () => {},
    }
    try {
      return await execute({ callId: '', name: tool.name, arguments: text, tool }, context)
    } finally {
      if (entry.kind === 'mcp') {
        const { mcpClientsOf } = await import('../tools/mcp/clients')
        await mcpClientsOf(environment).close()
      }
    }
  }

  cancelTry(): void {
    this.#trying.abort(new Error('Cancelled.'))
  }

  async testConnection(config: Model, typed: TypedSecrets): Promise<Diagnosis> {
    const { testConnection } = await import('../providers/connection-test')
    return testConnection(config, this.#withTyped(typed))
  }

  async listModels(config: Model, typed: TypedSecrets = new Map()): Promise<string[]> {
    const { listModels } = await import('../providers/connection-test')
    return listModels(config, this.#withTyped(typed))
  }

  async listMcpTools(server: McpServer, typed: TypedSecrets): Promise<Offer> {
    const { mcpClientsOf } = await import('../tools/mcp/clients')
    const clients = mcpClientsOf(this.#withTyped(typed))
    return clients.list(server).finally(() => clients.close())
  }

  /** For code or an address that the user is typing, with keys and secrets that are not kept yet. */
  #withTyped(typed: TypedSecrets): Environment {
    return {
      sandbox: this.environment.sandbox,
      keys: this.environment.keys,
      secret: (origin, name) =>
        typed.get(secretKey(origin, name)) ?? this.environment.secret(origin, name),
      secretNames: (origin) => this.environment.secretNames(origin),
      assertEnabled: () => {},
    }
  }

  async withMcpSchemas(entries: ToolEntry[]): Promise<ToolEntry[]> {
    const { withMcpSchemas } = await import('../tools/mcp/describe')
    return withMcpSchemas(entries, this.environment)
  }
}
