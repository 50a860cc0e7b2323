import variant from '@jitl/quickjs-wasmfile-release-sync'
import {
  newQuickJSWASMModuleFromVariant,
  newVariant,
  type QuickJSHandle,
  Scope,
} from 'quickjs-emscripten-core'
import type { Job } from './job'
import { prelude } from './prelude'

// The memory never grows, because the bindings keep stale views of grown memory. Untouched pages cost nothing.
const PAGES = (128 << 20) / 65_536
const STACK_BYTES = 65_536

/**
 * Runs each job in a fresh QuickJS context, and gives its `Report` as JSON. QuickJS has no network
 * or storage. Its own limits leak, so its memory is capped here.
 */
export async function createEngine(): Promise<(job: Job) => string> {
  const wasmMemory = new WebAssembly.Memory({ initial: PAGES, maximum: PAGES })
  const quickJs = await newQuickJSWASMModuleFromVariant(newVariant(variant, { wasmMemory }))

  return (job) =>
    Scope.withScope((scope) => {
      const context = scope.manage(quickJs.newContext())
      context.runtime.setMaxStackSize(STACK_BYTES)

      const setUp = scope.manage(context.evalCode(`(${prelude})`).unwrap())
      const texts = [job.given, job.mark].map((text) => scope.manage(context.newString(text)))
      const controls = scope.manage(context.callFunction(setUp, context.undefined, texts).unwrap())

      const control = (name: string, ...args: QuickJSHandle[]): QuickJSHandle => {
        const result = scope.manage(context.callMethod(controls, name, args).unwrap())
        scope.manage(context.runtime.executePendingJobs())
        return result
      }

      const main = scope.manage(context.evalCode(`(${job.main})`, 'main.js', { type: 'global' }))
      const module = scope.manage(context.evalCode(job.module, 'user.js', { type: 'module' }))

      if (main.error) control('fail', main.error)
      else if (module.error) control('fail', module.error)
      else control('start', main.value, module.value)

      while (context.dump(control('answer')) === true);
      return context.getString(control('report'))
    })
}
