import { expose } from 'comlink'
import { createEngine } from '../sandbox/engine'
import type { Job } from '../sandbox/job'

const loading = createEngine()

const engine = {
  ready: async (): Promise<void> => void (await loading),
  run: async (job: Job): Promise<string> => (await loading)(job),
}

export type Engine = typeof engine

expose(engine)
