import { fixesOf } from '../cause/fix/findings'
import { offerFor } from '../cause/fix/offer'
import { runFixRequest } from '../cause/fix/suggest'
import { Trials } from '../cause/trials'
import { planGrid } from '../experiments/grid'
import { runExperiment } from '../experiments/running/runner'
import { textOf } from '../log/message'
import { runOptions } from './investigation'
import { memoryStore } from './memory-store'

export const adding = (sentence, to = 'prompt') => ({ reason: 'Why not.', in: to, new: sentence })
export const editsReply = (...edits) => JSON.stringify({ edits })

/**
 * An experiment in memory, for which fixes are asked as the worker asks for them. `agent` and `proposer`
 * give scripted replies, as for `rig`. `asked` has the messages that the proposer was sent.
 */
export function fixBench(experiment, { agent, proposer }) {
  const store = memoryStore()
  const asked = []

  const model = (request) => {
    const message = textOf(request.messages.findLast(({ role }) => role === 'user').content)
    if (!request.system.startsWith('You suggest')) return agent({ ...request, message })

    asked.push(message)
    return proposer(asked.length)
  }
  const options = () => {
    bench.stopping = new AbortController()
    return runOptions(model, { store, stopping: bench.stopping })
  }
  const save = async (suggestions) => {
    bench.experiment = { ...bench.experiment, suggestions }
  }

  const bench = {
    ...{ experiment, asked, results: store.results },
    trials: () => new Trials(bench.experiment, options()),
    runGrid: () => runExperiment(planGrid(bench.experiment), options()),
    fixes: () => fixesOf(bench.experiment, store.results),
    offer: (request) => offerFor(bench.experiment, request, store),

    async ask(request) {
      await runFixRequest(bench.experiment, request, { trials: bench.trials(), save })
      return bench.fixes()
    },
  }
  return bench
}
