import { randomUUID } from 'node:crypto'
import type { Agent } from '../agent/agent'
import { addInput, cancel } from '../agent/inbox'
import { heldCalls } from '../agent/state'
import { readAgentFile, starterAgent } from '../formats/agent-file'
import { type SessionInfo, writeEntry, writeHeader } from '../formats/log-file'
import { secretsOfAgent } from '../formats/permissions'
import { messageOf } from '../lib/errors'
import type { Draft, LogEvent, ToolOutput } from '../log/events'
import { beginRounds } from '../plugins/rounds/state'
import { redactGiven } from '../plugins/user-hooks/redact'
import { describeModel } from '../providers/apis'
import { newLog, openAgent } from '../runtime/open-agent'
import { mcpClientsOf } from '../tools/mcp/clients'
import { withMcpSchemas } from '../tools/mcp/describe'
import { admit } from './admit'
import { type AnswerOptions, answerWaitingCall } from './ask-user'
import { assertComplete, withFlags } from './connection'
import { type AccessFlags, assertSecrets, environmentFrom } from './environment'
import { readInput } from './files'
import { Outputs, stopOnSignals, type Write } from './outputs'
import { tellProgress } from './progress'
import { UsageError } from './usage-error'

const WRITE_EVERY_MS = 50

interface RunOptions extends AccessFlags {
  readonly yes?: boolean
  readonly prompt?: string[]
  readonly goal?: string
  readonly ralph?: string
  readonly simulate?: boolean
  readonly out?: string
}

export async function run(path: string | undefined, options: RunOptions): Promise<void> {
  const inputs = inputsFrom(options)
  const file = path === undefined ? starterAgent : readInput(path, readAgentFile)
  const model = withFlags(file.model, options)

  const environment = environmentFrom(options)
  let finishLog: (() => void) | undefined

  assertComplete(model)
  assertSecrets(secretsOfAgent({ ...file, model }), environment)

  const stopping = new AbortController()
  const outputs = new Outputs(path === undefined ? [] : [path], stopping)
  const writeLog = outputs.open('--out', options.out)

  try {
    const tools = await withMcpSchemas(file.tools, environment)
    const settings = admit(
      { ...file, model, tools, ...(options.simulate && { simulate: true }) },
      options,
    )
    const info = { id: randomUUID(), name: settings.name, createdAt: Date.now() }
    const agent = openAgent(newLog(settings, info.createdAt), { environment })

    if (writeLog) finishLog = record(writeLog, info, agent)
    if (model.api === 'demo') console.error(`Model: ${describeModel(model)}`)
    tellProgress(agent)

    const redact = (typed: ToolOutput): Promise<ToolOutput> =>
      redactGiven(admit(typed, options), agent.state, environment)

    await work(agent, inputs, { ...options, redact }, stopping)
    process.exitCode = agent.log.events.some(isFailure) ? 1 : 0
  } finally {
    finishLog?.()
    await mcpClientsOf(environment).close()
  }
  outputs.assertWritten()
}

/** Writes the agent's log as it grows. The function returned writes the rest. */
function record(write: Write, info: SessionInfo, { log }: Agent): () => void {
  let written = 0

  const writeNew = (): void => {
    write([log.entries(written).map(writeEntry).join('')])
    written = log.length
  }

  write([writeHeader(info)])
  const timer = setInterval(writeNew, WRITE_EVERY_MS)

  return () => {
    clearInterval(timer)
    writeNew()
  }
}

function inputsFrom({ prompt = [], goal, ralph }: RunOptions): Draft[] {
  const texts = [...prompt, goal, ralph].filter((text) => text !== undefined)
  if (texts.length === 0) throw new UsageError('Give a message with --prompt.')
  if (texts.some((text) => text.trim() === '')) throw new UsageError('A prompt cannot be empty.')

  return [
    ...prompt.map((text) => addInput('followup', text)),
    ...(goal ? [beginRounds('goal', goal)] : []),
    ...(ralph ? [beginRounds('ralph', ralph)] : []),
  ]
}

async function work(
  agent: Agent,
  inputs: Draft[],
  options: RunOptions & AnswerOptions,
  stopping: AbortController,
): Promise<void> {
  stopOnSignals(stopping)
  stopping.signal.addEventListener('abort', () =>
    agent.input(cancel(messageOf(stopping.signal.reason))),
  )

  for (const input of inputs) {
    let draft: Draft | undefined = input

    while (draft && !stopping.signal.aborted) {
      agent.input(admit(draft, options))
      await agent.settled()

      const [held] = heldCalls(agent.state)
      draft = held && (await answerWaitingCall(held, options, stopping.signal))
    }
  }
  await agent.settled()
}

function isFailure({ type, data }: LogEvent): boolean {
  if (type === 'turn/end') return data.reason.kind !== 'completed'
  if (type === 'round/end') return data.outcome !== 'complete'
  return type === 'agent/cancel' || type === 'round/pause'
}
