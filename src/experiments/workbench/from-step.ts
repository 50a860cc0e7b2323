import { fold } from '../../agent/fold'
import { buildRequest } from '../../agent/request'
import type { State } from '../../agent/state'
import { sourceOf } from '../../debugger/imported'
import { type AgentFile, agentIn } from '../../formats/agent-file'
import type { Assertion } from '../../formats/assertion'
import { type Case, type ChatMessage, toLongCase } from '../../formats/case'
import { writeCaseHistory } from '../../formats/case-history'
import { type Experiment, parseExperiment } from '../../formats/experiment-file'
import { type Mock, mockFor } from '../../formats/mocks'
import { stringifyJson } from '../../lib/json'
import { oneLine } from '../../lib/shorten'
import type { Log } from '../../log/log'
import { type Message, textOf } from '../../log/message'
import { pairCalls } from '../../log/surface'
import { foreignEndOf, forkLog } from '../../rerun/fork'
import { type ToolEntry, toolKindOf } from '../../tools/entries'
import type { StepSpan } from '../../trace/span'
import { Trace } from '../../trace/trace'
import { isKnownTool, toCheck, unknownToolIn } from '../grading/checks'
import { columnsOf } from '../grid'
import { settingsOf } from '../overlay'
import {
  type CaseShape,
  caseSending,
  listOf,
  promptFor,
  shapeOf,
  TAKES_NO_CASES,
  withAdded,
  withValue,
} from './case-fields'
import { countedFrom } from './counted-from'
import { recordedMocks } from './recorded-mocks'
import { turnAround } from './turn-around'

const REQUEST_CHARS = 120

/** All that it takes to send a step's request again. */
export interface TakenStep {
  readonly step: number | undefined
  readonly agent: AgentFile
  readonly history: ChatMessage[]
  /** The user's text that follows the history. Absent if the step goes on from something else. */
  readonly message: string | undefined
  /** The start of what the user asked last, if that is part of the history. */
  readonly request: string | undefined
  /** What the session recorded of the tools that cannot run here. */
  readonly mocks: Mock[]
  /** The case's own assertions, and its own results for tools that would reach outside. */
  readonly own?: { readonly assert: Assertion[]; readonly mocks: Mock[] }
}

/** With no `number`, this takes the session's last request by the user, and its agent as it is now. */
export function takeStep(log: Log, number?: number): TakenStep {
  const trace = new Trace(log)
  const step = number === undefined ? firstStepOfLastTurn(trace) : trace.steps[number - 1]
  if (!step && number !== undefined) throw new Error(`The session has no step ${number}.`)

  return take(trace, step, number === undefined)
}

/** The request by the user that began a step's turn, with what should come of it. The agent is as it is now. */
export function takeTurn(log: Log, number: number, assert: readonly Assertion[]): TakenStep {
  const trace = new Trace(log)
  const { began, end, steps } = turnAround(trace, number)
  const taken = take(trace, steps[0], true)
  if (taken.message === '')
    throw new Error('The session has no message that led to this, so a case would send nothing.')

  // Another tool's agent may have had other tools by the end, with no edit by the user.
  const earlier = began < foreignEndOf(log) ? agentIn(trace.past.stateAt(end).config).tools : []
  const gone = earlier.filter(({ name }) => !taken.agent.tools.some((tool) => tool.name === name))
  const agent = { ...taken.agent, tools: [...taken.agent.tools, ...gone] }

  const inTurn = trace.spans.filter(({ seq }) => seq > began && seq < end)
  const outside = agent.tools.filter(({ kind }) => kind === 'http' || kind === 'mcp')
  const mocks = recordedMocks(
    inTurn,
    began,
    outside.map(({ name }) => name),
  )

  return {
    ...taken,
    agent,
    mocks: [...taken.mocks, ...recordedMocks(inTurn, began, waitingNames(gone))],
    own: { assert: countedFrom(assert, trace, began), mocks },
  }
}

/** `isWhole` takes the turn that the step begins, and not just that step. */
function take(trace: Trace, step: StepSpan | undefined, isWhole: boolean): TakenStep {
  const { log } = trace
  const at = step ? (step.request?.seq ?? step.end?.seq ?? log.length) : log.length
  const state = trace.past.stateAt(at)
  const all = pairCalls(state.surface.items.map(({ message }) => message))
  const agent = isWhole ? latestAgent(trace, state) : agentAt(log, at, state)

  // What the planner added to the request, it will add again.
  const asked = all.findLastIndex(isUsers) + 1
  const messages = isWhole && agent.strategy === 'plan' ? all.slice(0, asked) : all
  const last = messages.at(-1)
  // What a harness adds in the user's role, such as a reminder, is not the case's message.
  const isText = last && isUsers(last) && last.content.length === 1 && textOf(last.content) !== ''
  const request = oneLine(textOf(all[asked - 1]?.content ?? []), REQUEST_CHARS)

  return {
    agent,
    step: step?.step,
    history: writeCaseHistory(isText ? messages.slice(0, -1) : messages),
    message: isText || !last ? textOf(last?.content ?? []) : undefined,
    request: isText ? undefined : request,
    mocks: recordedMocks(trace.spans, at, waitingNames(agent.tools)),
  }
}

function isUsers(message: Message): boolean {
  return message.role === 'user' && message.source.kind === 'user'
}

function firstStepOfLastTurn(trace: Trace): StepSpan | undefined {
  const last = trace.steps.at(-1)
  const began = (last && trace.lastBefore(last.seq, 'turn')?.seq) ?? 0
  return trace.steps.find(({ seq }) => seq > began)
}

function latestAgent({ head }: Trace, { files }: State): AgentFile {
  const agent = agentIn(head.config)
  return files.size > 0 ? { ...agent, files: Object.fromEntries(files) } : agent
}

function agentAt(log: Log, at: number, state: State): AgentFile {
  // A fork of an imported log has the connection, prompt and tools that the user supplied later.
  const { config } = sourceOf(log) ? fold(forkLog(log, at, 0).events, []) : state
  const agent = agentIn(config)

  // A plan or a goal does not come along, so the tools that it offered are answered by hand.
  const offered = agent.hooks.length > 0 ? [] : (buildRequest(state)?.tools ?? [])
  const lent = offered
    .filter(({ name }) => !agent.tools.some((tool) => tool.name === name))
    .map((tool): ToolEntry => ({ kind: 'manual', ...tool }))

  return {
    ...agent,
    strategy: 'react',
    files: Object.fromEntries(state.files),
    tools: [...agent.tools, ...lent],
  }
}

function waitingNames(tools: readonly ToolEntry[]): string[] {
  return tools.filter((tool) => toolKindOf(tool).waits).map(({ name }) => name)
}

function caseOf({ step, history, message, request }: TakenStep, shape: CaseShape): Case {
  const sending = message === undefined ? undefined : caseSending(message, shape)
  if (sending && history.length === 0) return sending

  if (!shape.takesConversations)
    throw new Error(
      'That experiment runs a command or goes on from a stop, so its cases have no history. Choose another, or the first step.',
    )

  // A prompt that needs no value would be sent after the history.
  const after = sending ? toLongCase(sending) : { vars: {}, ...(!shape.message && { turns: [] }) }
  const description = `From a session, at step ${step}${request ? `: ${request}` : ''}`
  return { ...after, history, description }
}

/** A case with the assertions that came with the step, and its results for those of `tools`. */
function withOwn(written: Case, { own }: TakenStep, tools: readonly ToolEntry[]): Case {
  if (!own) return written

  const mocks = own.mocks.filter(({ tool }) => tools.some(({ name }) => name === tool))
  return { ...toLongCase(written), assert: own.assert, ...(mocks.length > 0 && { mocks }) }
}

/** An experiment whose one case sends what the step sent. */
export function experimentFromStep(taken: TakenStep, name: string): Experiment {
  const { agent, mocks } = taken
  // A case's value would take the place of the agent's own.
  const variable = Object.hasOwn(agent.variables, 'message') ? 'user_message' : 'message'
  const blank = parseExperiment({ name, agent: settingsOf(agent), prompt: `{{${variable}}}` })

  const only = withOwn(caseOf(taken, shapeOf(blank)), taken, agent.tools)

  return { ...blank, cases: [only], ...(mocks.length > 0 && { mocks }) }
}

/** A case whose assertion names a tool that no column has would be refused at every run. */
function assertToolsFor({ own, agent }: TakenStep, tools: readonly ToolEntry[]): void {
  const variables = new Map(Object.entries(agent.variables))
  const names = tools.map(({ name }) => name)
  const missing = own?.assert
    .map((assertion) => unknownToolIn(toCheck(assertion, variables), names))
    .find((name) => name && !isKnownTool(name, names))

  if (missing)
    throw new Error(
      `That experiment has no tool "${missing}", which an assertion names. Choose another.`,
    )
}

/** The changes that give an experiment a step as one more case, with the recorded results that it lacks. */
export function addingStep(
  experiment: Experiment,
  taken: TakenStep,
): Pick<Experiment, 'prompt' | 'cases' | 'mocks'> {
  if (typeof experiment.cases === 'string')
    throw new Error(`That experiment's cases are in ${experiment.cases}. Load that file first.`)

  if (experiment.fromStep !== undefined) throw new Error(`${TAKES_NO_CASES} Choose another.`)

  const prompt = promptFor(experiment)
  const shape = shapeOf({ ...experiment, prompt })
  const values = Object.entries(taken.agent.variables).filter(([name]) =>
    shape.alwaysWanted.includes(name),
  )
  const added = values.reduce((one, cell) => withValue(one, ...cell), caseOf(taken, shape))

  const { mocks = [] } = experiment
  const tools = columnsOf(experiment).flatMap(({ agent }) => agent.tools)
  if (!experiment.command) assertToolsFor(taken, tools)

  const waiting = waitingNames(tools)
  const lacking = taken.mocks.filter(
    ({ tool, when }) =>
      waiting.includes(tool) && !mockFor(mocks, { name: tool, arguments: stringifyJson(when) }),
  )

  return {
    prompt,
    cases: withAdded(listOf(experiment), [withOwn(added, taken, tools)]),
    ...(lacking.length > 0 && { mocks: [...mocks, ...lacking] }),
  }
}
