import { randomUUID } from 'node:crypto'
import { resolve } from 'node:path'
import type { Agent } from '../agent/agent'
import { addInput, cancel } from '../agent/inbox'
import { awaitingApproval } from '../agent/state'
import { readAgentFile, starterAgent } from '../formats/agent-file'
import type { Draft, LogEvent } from '../log/events'
import { beginRounds } from '../plugins/rounds/state'
import { describeModel } from '../providers/wire-formats'
import { createHost, newLog, openAgent } from '../runtime/open-agent'
import { type ConnectionFlags, keyFrom, modelFrom } from './connection'
import { readInput, recordTo } from './files'
import { report } from './report'
import { UsageError } from './usage-error'

interface RunOptions extends ConnectionFlags {
  readonly prompt?: string[]
  readonly goal?: string
  readonly ralph?: string
  readonly out?: string
}

export async function run(path: string | undefined, options: RunOptions): Promise<void> {
  const inputs = inputsFrom(options)
  if (path && options.out && resolve(path) === resolve(options.out)) {
    throw new UsageError('--out would overwrite the agent file.')
  }

  const file = path === undefined ? starterAgent : readInput(path, readAgentFile)
  const model = modelFrom(file, options)

  const host = createHost(keyFrom(options), async () => {})
  const agent = openAgent(newLog({ ...file, model }, host.now()), { host })
  const info = { id: randomUUID(), name: file.name, createdAt: host.now() }
  const finishLog = options.out === undefined ? undefined : recordTo(options.out, info, agent)

  if (model.api === 'demo') console.error(`Model: ${describeModel(model)}`)
  report(agent)

  try {
    await work(agent, inputs)
  } finally {
    finishLog?.()
  }
  process.exitCode = agent.log.events.some(isFailure) ? 1 : 0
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

async function work(agent: Agent, inputs: Draft[]): Promise<void> {
  for (const signal of ['SIGINT', 'SIGTERM']) {
    process.once(signal, () => {
      inputs.length = 0
      agent.input(cancel(`Stopped by ${signal}.`))
    })
  }

  for (const input of inputs) {
    let drafts = [input]

    while (drafts.length > 0) {
      agent.input(...drafts)
      await agent.settled()
      drafts = awaitingApproval(agent.state).map(({ id }) => deny(id))
    }
  }
}

/** Nobody is there to approve a call that asks first. */
function deny(callId: string): Draft {
  return { type: 'approval/answer', data: { callId, approved: false } }
}

function isFailure({ type, data }: LogEvent): boolean {
  if (type === 'turn/end') return data.reason.kind !== 'completed'
  if (type === 'round/end') return data.outcome !== 'complete'
  return type === 'agent/cancel' || type === 'round/pause'
}
