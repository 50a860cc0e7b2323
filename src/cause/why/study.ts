import { fillPrompt } from '../../agent/prompt'
import { columnsOf } from '../../experiments/grid'
import { replyAt } from '../../experiments/reruns/reply-at'
import type { Experiment, Variant } from '../../formats/experiment-file'
import type { Reply } from '../../formats/result'
import { groupBy } from '../../lib/group-by'
import { memoize } from '../../lib/memoize'
import { callsOf } from '../../log/message'
import type { Cause } from '../search/cause'
import {
  evidenceIn,
  type Results,
  recordingOf,
  recordingSlot,
  storedReruns,
} from '../search/stored'
import { type BadReplyTest, failsWhenDerailed, type StepEvidence, testFor } from './bad-reply'
import type { Field } from './narrow'
import {
  historyParts,
  leavingOut,
  type Part,
  promptParts,
  type StepContext,
  toolParts,
} from './parts'
import { BATCH } from './sampling'

/** Where one part can hide another, each kind of part is searched in up to so many stretches. */
const STRETCHES = 8
const CLOCK = /\d:\d\d/

/** All that is fixed before the first trial: what is left out of what, and how a reply is told. */
export interface Study {
  readonly step: number
  /** The system prompt that the ranges of its paragraphs refer to. */
  readonly prompt: string
  readonly parts: readonly Part[]
  readonly field: Field
  readonly test: BadReplyTest
  /** The experiment of the trials with everything in place. */
  readonly experiment: Experiment
  readonly changesFor: (leftOut: readonly Part[]) => Omit<Variant, 'name'>
}

const contextsOf = memoize((_: Experiment) => new Map<number, StepContext>())

function contextAt(experiment: Experiment, step: number): StepContext {
  const known = contextsOf(experiment).get(step)
  if (known) return known

  const recording = recordingOf(experiment)
  // The column's agent has the prompt and tools that the user gave an import later.
  const [column] = columnsOf({ ...experiment, fromStep: step })
  const context = {
    state: recording.trace.past.stateAt(recording.keptLength(step)),
    agent: column?.agent ?? recording.agentAt(step),
  }

  contextsOf(experiment).set(step, context)
  return context
}

/** Nothing unless the search has an answer. */
export function studyOf(experiment: Experiment, results: Results, cause: Cause): Study | undefined {
  if (cause.verdict === 'always') return studyOfPrompt(experiment)
  return cause.verdict === 'step' ? studyOfStep(experiment, results, cause.step) : undefined
}

function studyOfStep(investigation: Experiment, results: Results, step: number): Study {
  const context = contextAt(investigation, step)
  const { agent, state } = context
  const evidence = evidenceAt(investigation, results, step)
  const test = testFor(investigation.assert, evidence)

  // Without a tool that the right reply calls, the bad one might go on for want of a choice.
  const called = [evidence.recorded, ...evidence.rescued].flatMap(({ calls }) => calls)
  // Some providers refuse a history with calls of tools that the request does not have.
  const earlier = state.surface.items.flatMap(({ message }) => callsOf(message.content))
  const forced = agent.model.toolChoice instanceof Object ? [agent.model.toolChoice] : []
  const needed = [...called, ...earlier, ...forced].map(({ name }) => name)
  const kinds = [
    promptParts(agent.system),
    toolParts(agent.tools, needed),
    historyParts(state, recordingOf(investigation).trace),
  ]

  // One request needs none of the user's own process, so our loop sends it, and several at a time.
  const { command, startSession, timeoutMs, ...own } = investigation
  const concurrency = command ? BATCH : own.concurrency

  return {
    ...{ step, test },
    prompt: agent.system,
    parts: kinds.flat(),
    field: fieldOf(kinds, test),
    experiment: { ...own, concurrency, fromStep: step, mode: 'reply', assert: [...test.assert] },
    changesFor: (leftOut) => leavingOut(leftOut, context),
  }
}

function studyOfPrompt(investigation: Experiment): Study {
  const context = contextAt(investigation, 1)
  const { command, assert } = investigation
  const test = { by: 'reruns', assert } as const
  const prompt = command ? fillPrompt(context.agent.system, context.state) : context.agent.system

  // A command's text is replaced wherever it is found, and must be found in every run.
  const isFindable = ({ text }: Part): boolean =>
    !CLOCK.test(text) && prompt.indexOf(text) === prompt.lastIndexOf(text)
  const parts = promptParts(prompt).filter((part) => !command || isFindable(part))

  return {
    ...{ prompt, parts, test },
    step: 1,
    field: fieldOf([parts], test),
    experiment: { ...investigation, fromStep: 1 },
    changesFor: (leftOut) =>
      command
        ? { replace: leftOut.map(({ text }) => ({ find: text, with: '', in: 'system' })) }
        : leavingOut(leftOut, context),
  }
}

function evidenceAt(experiment: Experiment, results: Results, step: number): StepEvidence {
  const graded = results.get(recordingSlot(experiment).cell.key)
  const reruns = storedReruns(experiment, results).filter((rerun) => rerun.step === step)
  const repliesThat = (outcome: 'failed' | 'rescued'): Reply[] =>
    reruns
      .filter((rerun) => evidenceIn(rerun)?.outcome === outcome)
      .flatMap(({ result }) => result.firstReply ?? [])

  return {
    recorded: replyAt(recordingOf(experiment).trace, step) ?? { text: '', calls: [] },
    settled: experiment.assert.filter(
      (_, place) => graded?.decidedAt === step && graded.checks?.[place]?.holds === false,
    ),
    failing: repliesThat('failed'),
    rescued: repliesThat('rescued'),
  }
}

function fieldOf(kinds: readonly (readonly Part[])[], test: BadReplyTest): Field {
  const parts = kinds.flat()
  const places = new Map(parts.map(({ id }, place) => [id, place]))

  const stretchesOf = (kind: readonly Part[]): number[][] => {
    const size = Math.ceil(kind.length / STRETCHES)
    const own = kind.flatMap(({ id }) => places.get(id) ?? [])
    return [...groupBy(own, (place) => Math.floor((place - (own[0] ?? 0)) / size)).values()]
  }
  const wholes = parts.flatMap((part, place) =>
    part.kind === 'description' && parts[place + 1]?.id === `tool ${part.tool}`
      ? [[place, place + 1] as const]
      : [],
  )

  return {
    stretches: failsWhenDerailed(test) ? kinds.flatMap(stretchesOf) : [[...parts.keys()]],
    wholes: new Map(wholes),
  }
}
