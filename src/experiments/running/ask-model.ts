import { addInput } from '../../agent/inbox'
import { agentSchema } from '../../formats/agent-file'
import type { Message } from '../../log/message'
import type { Model } from '../../log/request'
import { newLog } from '../../runtime/open-agent'
import { outcomeOf, type RunOutcome } from './outcome'
import { historyInput, runUnattended, type Shared } from './unattended'

interface Question {
  readonly model: Model
  readonly system: string
  readonly history?: readonly Message[]
  readonly message: string
}

/** Asks a model for one reply, within the experiment's pace and its cap. */
export async function askModel(question: Question, shared: Shared): Promise<RunOutcome> {
  const { model, system, history = [], message } = question
  const agent = agentSchema.parse({ system, model: { ...model, schema: undefined } })
  const inputs = [...historyInput(history), addInput('followup', message)]

  const log = newLog(agent, Date.now())
  const { trace } = await runUnattended({ log, inputs, onlyReply: true }, shared)
  return outcomeOf(trace, 0)
}
