import '../log/jitless'
import { expose } from 'comlink'
import { createEngine, type Job, type Outcome } from '../sandbox/engine'

const loading = createEngine()

const engine = {
  ready: async (): Promise<void> => void (await loading),
  run: async (job: Job): Promise<Outcome> => (await loading)(job),
}

export type Engine = typeof engine

expose(engine)
