import { onTestFinished } from 'vitest'
import { layOutGrid, planGrid, runnablePart } from '../experiments/grid'
import { summarise } from '../experiments/results/report'
import { runExperiment } from '../experiments/running/runner'
import { parseExperiment } from '../formats/experiment-file'
import { testEnvironment } from './environment'
import { memoryStore } from './memory-store'
import { DONE, delta, event, serve, stream } from './server'

export const USAGE = event({ usage: { prompt_tokens: 90, completion_tokens: 10 } })

export function answer(response, content) {
  stream(response).end(delta({ content }) + USAGE + DONE)
}

/** Replies with the texts of all the messages that it is sent. */
export function echo(response, { messages }) {
  answer(response, messages.map(({ content }) => content).join(' | '))
}

/** Runs experiments against one server, keeping their results between runs as the app does. */
export async function bench(handle) {
  const server = await serve(handle)
  const store = memoryStore()
  const { results, logs } = store
  onTestFinished(server.close)

  /** With `isLenient` it skips blank and refused cases, as the app does. */
  async function run({ agent, ...file }, { isLenient, ...options } = {}) {
    const plan = isLenient ? (experiment) => runnablePart(layOutGrid(experiment)) : planGrid
    const model = { baseUrl: server.baseUrl, id: 'm', ...agent?.model }
    const grid = plan(
      parseExperiment({
        prompt: 'Go',
        agent: { retry: { firstDelayMs: 0 }, ...agent, model },
        ...file,
      }),
    )
    const stopped = await runExperiment(grid, {
      store,
      environment: testEnvironment(),
      stopping: new AbortController(),
      ...options,
    })

    return {
      grid,
      stopped,
      summaries: summarise(grid, results),
      results: grid.cells.map(({ key }) => results.get(key)),
    }
  }

  return {
    ...server,
    run,
    logs,
    results,
    sent: () => server.requests.map(({ body }) => JSON.parse(body)),
  }
}
