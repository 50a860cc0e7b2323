import * as z from 'zod'
import { failure, success } from '../agent/tool'
import type { ToolOutput } from '../log/events'
import type { Guest } from '../sandbox/job'
import { CodeError } from '../sandbox/program'
import type { Sandbox } from '../sandbox/sandbox'
import { definitionFields, optionFields } from './fields'
import { defineKind, type RunContext } from './kind'

const SCRIPT_TIMEOUT_MS = 10_000
const MAX_WRITTEN_CHARS = 5_000_000

const scriptSchema = z.strictObject({
  kind: z.literal('script'),
  ...definitionFields,
  code: z.string(),
  ...optionFields,
})

export const script = defineKind(scriptSchema, {
  defaults: () => ({ timeoutMs: SCRIPT_TIMEOUT_MS }),
  permissionText: ({ code }) => code,
  run: runScript,
})

interface ScriptCall {
  readonly args: unknown
  readonly files: [string, string][]
}

const returnedSchema = z.object({
  text: z.string(),
  writes: z.array(z.object({ path: z.string(), text: z.string() })),
})

/** Runs inside the sandbox, from its source text, and can use nothing outside itself. */
async function callScript(call: ScriptCall | null, { exports }: Guest): Promise<unknown> {
  const main = exports.default
  if (typeof main !== 'function')
    throw new TypeError('Export a function: export default (args) => …')
  if (!call) return null

  const files = new Map(call.files)
  const written = new Map<string, string>()
  const workspace = {
    list: () => [...files.keys()].sort(),
    read: (path: string) => files.get(path),
    write(path: unknown, text: unknown) {
      if (typeof path !== 'string' || typeof text !== 'string' || path === '') {
        throw new TypeError('workspace.write takes a path and a text')
      }
      files.set(path, text)
      written.set(path, text)
    },
  }

  const plain = (_: string, value: unknown): unknown => {
    if (ArrayBuffer.isView(value) || value instanceof ArrayBuffer) {
      throw new TypeError('The result holds binary data. Return text or JSON')
    }
    if (value instanceof Map) return Object.fromEntries(value)
    if (value instanceof Set) return [...value]
    const isUnwritable = typeof value === 'number' && !Number.isFinite(value)
    return isUnwritable || value instanceof Error ? String(value) : value
  }

  const result = await main(call.args, { workspace })
  const shown = result === undefined ? 'The script returned nothing.' : plain('', result)
  const text = typeof shown === 'string' ? shown : JSON.stringify(shown, plain)

  if (text === undefined)
    throw new TypeError(`The result is a ${typeof result}. Return text or JSON`)
  return { text, writes: Array.from(written, ([path, content]) => ({ path, text: content })) }
}

/** Loads the code without calling it. Throws what is wrong with it. */
export async function checkScript(sandbox: Sandbox, code: string): Promise<void> {
  await sandbox.run({ main: String(callScript), module: code })
}

/** A script that fails writes nothing. */
async function runScript(
  { code, timeoutMs = SCRIPT_TIMEOUT_MS }: z.infer<typeof scriptSchema>,
  args: unknown,
  { state, signal, environment: { sandbox } }: RunContext,
): Promise<ToolOutput> {
  const input: ScriptCall = { args, files: [...state.files] }
  const printed = (lines: string[]): Partial<ToolOutput> =>
    lines.length > 0 ? { console: lines } : {}

  try {
    const program = { main: String(callScript), module: code, input, signal, limitMs: timeoutMs }
    const { value, console } = await sandbox.run(program)
    const { text, writes } = returnedSchema.parse(value)

    if (writes.reduce((sum, write) => sum + write.text.length, 0) > MAX_WRITTEN_CHARS) {
      throw new CodeError(`It wrote more than ${MAX_WRITTEN_CHARS} characters.`, undefined, console)
    }
    return { ...success(text), ...(writes.length > 0 && { writes }), ...printed(console) }
  } catch (error) {
    if (error instanceof CodeError) return { ...failure(error.message), ...printed(error.console) }
    throw error
  }
}
