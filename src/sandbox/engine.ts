import variant from '@jitl/quickjs-wasmfile-release-sync'
import { newQuickJSWASMModuleFromVariant, newVariant } from 'quickjs-emscripten-core'
import * as z from 'zod'
import { messageOf } from '../log/json'

const PAGE_BYTES = 65_536
const MEMORY = { initial: (16 << 20) / PAGE_BYTES, maximum: (128 << 20) / PAGE_BYTES }
const STACK_BYTES = 65_536

/** `code` is a function expression, and `input` its one argument, as JSON. */
export interface Job {
  readonly code: string
  readonly input: string
}

export type Outcome = { readonly json: string } | { readonly error: string }

const thrownSchema = z.object({ name: z.string(), message: z.string() })

/** QuickJS has no network, storage or timers. Its own limits leak, so its memory is capped here. */
export async function createEngine(): Promise<(job: Job) => Outcome> {
  const wasmMemory = new WebAssembly.Memory(MEMORY)
  const quickJs = await newQuickJSWASMModuleFromVariant(newVariant(variant, { wasmMemory }))

  return ({ code, input }) => {
    const source = `JSON.stringify((${code})(JSON.parse(${JSON.stringify(input)})) ?? null)`

    try {
      return { json: String(quickJs.evalCode(source, { maxStackSizeBytes: STACK_BYTES })) }
    } catch (error) {
      const thrown = thrownSchema.safeParse(error).data
      return { error: thrown ? `${thrown.name}: ${thrown.message}` : messageOf(error) }
    }
  }
}
