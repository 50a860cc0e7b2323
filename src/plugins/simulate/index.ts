import * as z from 'zod'
import { halt } from '../../agent/actions/claim'
import { type Action, type Plugin, type SettingsForm, toolsOf } from '../../agent/plugin'
import { openSideRequest } from '../../agent/request'
import { defineSettings } from '../../agent/slice'
import { argumentsToRun, type Call, heldCalls } from '../../agent/state'
import { oneLine } from '../../lib/shorten'
import type { Draft, EventData, PastCall } from '../../log/events'
import { type Message, pluginMessage, textOf } from '../../log/message'
import { earlierExamples, recordedExamples } from './examples'
import { pastCallsIn } from './past-calls'
import { REMINDER, readAnswer, SYSTEM, writeQuestion } from './prompt'
import { callToSimulate, SIMULATION, type SimulatedCall, simulationSlice } from './state'

const NAME = 'simulate'

/** A reply in the wrong form is asked for once more. */
const MAX_REPLIES = 2

/** It has no default, so that it is in no log of an agent that does not use it. */
const simulateSchema = z.boolean().nullish()

const simulateForm: SettingsForm = {
  title: 'Simulated results',
  place: 7,
  fields: [
    [
      'Simulate tool results',
      undefined,
      'switch',
      'A model makes up the result of each call that would wait for you. That takes a request to the side model, and the result is marked.',
    ],
  ],
}

export const isSimulating = defineSettings(NAME, simulateSchema.transform(Boolean))

/** The event that has a call's result made up. `examples` are results that the log does not hold. */
export function simulateCall(call: Call, examples: PastCall[] = []): Draft {
  const decision = {
    kind: 'simulate',
    arguments: argumentsToRun(call),
    ...(examples.length > 0 && { examples }),
  } as const
  return { type: 'tool/decision', data: { callId: call.id, decision } }
}

/** Has a model make up the results of calls that would wait for a person. */
export const simulatePlugin = {
  name: NAME,
  settings: { simulate: simulateSchema },
  form: simulateForm,
  slice: simulationSlice,

  releaseAction(state) {
    const waiting = heldCalls(state).filter(({ decision }) => decision?.kind === 'wait')
    if (waiting.length === 0 || !isSimulating(state)) return undefined

    return { name: 'simulate', perform: () => waiting.map((call) => simulateCall(call)) }
  },

  nextAction(state, core) {
    const call = core === 'run' ? callToSimulate(state) : undefined
    if (!call) return undefined

    const { callId, replies } = simulationSlice.of(state)
    const own = callId === call.id ? replies : []
    const last = own.at(-1)
    if (!last) return askForResult(call, [])

    const outcome = outcomeOf(call, last, own.length)
    return outcome
      ? { name: 'take simulation', perform: () => [outcome] }
      : askForResult(call, [userMessage(REMINDER)])
  },
} satisfies Plugin

function userMessage(text: string): Message {
  return { role: 'user', ...pluginMessage(NAME, 'make up a result', text) }
}

function askForResult({ name, decision }: SimulatedCall, after: readonly Message[]): Action {
  return {
    name: 'ask for simulation',

    perform(context) {
      const { state, plugins, log } = context
      const tool = toolsOf(state, plugins).get(name)
      if (!tool) return [fail(name, 'The agent has no such tool.')]

      const call = { name, arguments: decision.arguments }
      const { own, recorded } = pastCallsIn(log.events)
      const known = [...own, ...recorded, ...(decision.examples ?? []), ...(tool.mocked?.() ?? [])]
      const question = writeQuestion({
        tool,
        recorded: recordedExamples(call, known),
        earlier: earlierExamples(call, own),
        call: call.arguments,
      })

      const messages = [userMessage(question), ...after]
      return [
        openSideRequest(context, { purpose: SIMULATION, system: SYSTEM, history: [], messages }),
      ]
    },
  }
}

/** The call's answer, or the end of the turn. Absent if the simulator is to be asked again. */
function outcomeOf(
  { id: callId, name }: Call,
  { message, error, finish }: EventData['request/reply'],
  replies: number,
): Draft | undefined {
  if (error) return fail(name, error.message)

  const text = textOf(message?.content ?? [])
  const answer = readAnswer(text)
  if (answer)
    return { type: 'tool/decision', data: { callId, decision: { kind: 'answer', ...answer } } }

  if (finish === 'length') return fail(name, "The reply was cut off by the model's output limit.")
  return replies < MAX_REPLIES
    ? undefined
    : fail(name, `The model gave no result. It said: ${oneLine(text, 200) || 'nothing'}`)
}

function fail(tool: string, problem: string): Draft {
  const message = `The result of ${tool} could not be simulated. ${problem}`
  return halt({ kind: 'error', message, plugin: NAME })
}
