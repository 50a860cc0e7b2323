import { wrap } from 'comlink'
import type { EngineWorker } from '../sandbox/sandbox'
import type { Engine } from './engine'

export async function startEngine(): Promise<EngineWorker> {
  const worker = new Worker(new URL('./engine.ts', import.meta.url), { type: 'module' })
  const engine = wrap<Engine>(worker)

  await new Promise((resolve, reject) => {
    worker.onerror = () => reject(new Error('The sandbox could not be loaded. Reload the page.'))
    engine.ready().then(resolve, reject)
  })
  return { run: (job) => engine.run(job), terminate: () => worker.terminate() }
}
