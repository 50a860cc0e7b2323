import { addInput } from '../agent/inbox'
import { investigationOf } from '../cause/investigation'
import { Trials } from '../cause/trials'
import { planGrid } from '../experiments/grid'
import { Budget, Pace } from '../experiments/running/pace'
import { runExperiment } from '../experiments/running/runner'
import { runUnattended } from '../experiments/running/unattended'
import { parseAgent } from '../formats/agent-file'
import { callsOf } from '../log/message'
import { openAiChatFormat } from '../providers/openai-chat/encode'
import { newLog } from '../runtime/open-agent'
import { testEnvironment } from './environment'
import { memoryStore } from './memory-store'
import { calls, MODEL, play } from './rig'
import { seededRandom } from './seeded-random'

/** A provider with no network. `model` gives a scripted reply, as for `rig`, for a request and its body. */
function scriptedProvider(model) {
  const provider = {
    ...openAiChatFormat,
    stream: (exchange) => play(model(exchange.request, exchange.body), exchange),
  }
  return () => provider
}

/** What `Trials` and `runExperiment` need, to run against `model`. */
export function runOptions(model, more = {}) {
  return {
    environment: testEnvironment(),
    store: memoryStore(),
    stopping: new AbortController(),
    isApproved: false,
    provider: scriptedProvider(model),
    ...more,
  }
}

/** Runs an experiment, and gives its first run. */
export async function runOnce(experiment, options) {
  const grid = planGrid(experiment)
  const [{ key, pairing }] = grid.cells
  await runExperiment(grid, options)

  return { pairing, result: options.store.results.get(key), log: await options.store.logOf(key) }
}

/** The log of an agent that is sent `messages`, one turn each, with every tool approved. */
export async function record(file, model, messages = ['Go']) {
  const log = newLog(parseAgent({ model: MODEL, ...file }), 1000)
  const shared = {
    ...runOptions(model, { isApproved: true }),
    pace: new Pace(1),
    budget: new Budget({}),
  }

  for (const text of messages)
    await runUnattended({ log, inputs: [addInput('followup', text)] }, shared)
  return log
}

/** Records `model` once, and gives an investigation of that run whose reruns ask `rerunModel`. */
export async function investigate({ file, model, rerunModel = model, messages, assert, ...more }) {
  const log = await record(file, model, messages)
  const experiment = investigationOf({ info: { id: 'session' }, log }, {}, assert)

  return { log, experiment, trials: new Trials(experiment, runOptions(rerunModel, more)) }
}

/**
 * A failed run of `steps` steps. Reruns from up to `step` fail at the rate `before`, and those from
 * later steps at `after`. For any other shape, `rateAt(k)` gives the rate of reruns from step k.
 * With `answersAtOnce`, a rerun takes one step, and not as many as the recording had left.
 */
export function plantedRun({
  steps = 30,
  step,
  before,
  after,
  rateAt = (k) => (k <= step ? before : after),
  seed = 1,
  answersAtOnce = false,
}) {
  const random = seededRandom(seed)
  const repliesIn = ({ messages }) => messages.filter(({ role }) => role === 'assistant')
  const isRecorded = ({ content }) => callsOf(content)[0].arguments.includes('recorded')

  const reply = (request, by, answer) => {
    const at = repliesIn(request).length + 1
    const goesOn = at < steps && !(answersAtOnce && by === 'rerun')
    return goesOn ? calls(['work', { at, by }]) : answer()
  }
  const rerunModel = (request) =>
    reply(request, 'rerun', () => {
      const kept = repliesIn(request).filter(isRecorded).length
      return random() < rateAt(kept + 1) ? 'Wrong' : 'Right'
    })

  return investigate({
    file: {
      system: 'Work, and then answer.',
      tools: [{ kind: 'mock', name: 'work', result: 'ok' }],
      limits: { maxSteps: steps + 1 },
      stall: { enabled: false },
    },
    model: (request) => reply(request, 'recorded', () => 'Wrong'),
    rerunModel,
    assert: [{ type: 'contains', value: 'Right' }],
  })
}
