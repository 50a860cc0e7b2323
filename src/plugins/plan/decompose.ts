import * as z from 'zod'
import { turnOf } from '../../agent/actions/step'
import { type Action, type ActionContext, toolsOf } from '../../agent/plugin'
import { fillPrompt, systemPrompt } from '../../agent/prompt'
import type { State } from '../../agent/state'
import { firstIssue } from '../../lib/errors'
import { findJson } from '../../lib/find-json'
import type { Draft, EventData } from '../../log/events'
import { callsOf, type Message, pluginMessage, textContent, textOf } from '../../log/message'
import { askForJson, objectOf } from './ask'
import { dagProblem, writtenNodeSchema } from './dag'
import { planSettingsOf } from './settings'
import { planSlice } from './state'

/** Enough of the earlier turns for the planner to make sense of a follow-up. */
const HISTORY_MESSAGES = 6

type Decomposition = EventData['plan/decompose']

const TEXT = { type: 'string' }

/** What the model is asked for. Replies are read more leniently, since not every server enforces it. */
const PLAN_SHAPE = objectOf({
  needs_decomposition: { type: 'boolean' },
  dag: {
    type: 'array',
    items: objectOf({ id: TEXT, description: TEXT, depends_on: { type: 'array', items: TEXT } }),
  },
  reason: TEXT,
})

const decisionSchema = z.object({
  needs_decomposition: z.union([z.boolean(), z.stringbool()]),
  reason: z.string().catch(''),
})

const dagSchema = z.object({ dag: z.array(writtenNodeSchema) })

export const askForPlan: Action = {
  name: 'ask for plan',

  perform(context) {
    const { state } = context
    const admitted = turnOf(state).entering.map(
      ({ message }): Message => ({ role: 'user', ...message }),
    )

    return [
      askForJson(context, {
        purpose: 'decompose',
        schema: PLAN_SHAPE,
        system: decomposePrompt(context),
        history: recentTalk(state),
        messages: [...admitted, ...correction(state)],
      }),
    ]
  },
}

export const decompose: Action = {
  name: 'decompose',

  perform({ state }) {
    const { reply, rejected } = planSlice.of(state)
    if (reply?.error) return [fallBack(`The planning request failed. ${reply.error.message}`)]

    const text = textOf(reply?.message?.content ?? [])
    const read = readPlan(text, planSettingsOf(state).maxNodes)

    if (typeof read !== 'string') return [{ type: 'plan/decompose', data: read }]
    if (rejected) return [fallBack(`The model gave no usable plan in two tries: ${read}.`)]
    return [{ type: 'plan/reject', data: { reply: text, problem: read } }]
  },
}

/** The plan in a reply, or what is wrong with it. */
function readPlan(text: string, maxNodes: number): Decomposition | string {
  const json = findJson(text, 'needs_decomposition')
  if (json === undefined) return 'the reply holds no JSON with needs_decomposition'

  const decision = decisionSchema.safeParse(json)
  if (!decision.success) return firstIssue(decision.error)

  const { needs_decomposition, reason } = decision.data
  if (!needs_decomposition) return simplePlan('simple', reason)

  const plan = dagSchema.safeParse(json)
  if (!plan.success) return firstIssue(plan.error)
  return dagProblem(plan.data.dag, maxNodes) ?? { decision: 'dag', dag: plan.data.dag, reason }
}

function simplePlan(decision: 'simple' | 'fallback', reason: string): Decomposition {
  const execute = { id: 'execute', description: 'Carry out the request', depends_on: [] }
  return { decision, dag: [execute], reason }
}

function fallBack(reason: string): Draft {
  return { type: 'plan/decompose', data: simplePlan('fallback', reason) }
}

function decomposePrompt({ state, plugins }: ActionContext): string {
  const tools = [...toolsOf(state, plugins).values()]
    .filter((tool) => !tool.control)
    .map(({ name, description }) => `- ${name}: ${description}`)

  return fillPrompt(planSettingsOf(state).decomposePrompt, state, {
    system: systemPrompt(state, plugins) || 'none',
    tools: tools.join('\n') || 'none',
  })
}

/** The ids of the last requests and the replies that ended their turns. */
function recentTalk({ surface: { items } }: State): number[] {
  const isRequest = (message: Message | undefined): boolean =>
    message?.role === 'user' && message.source.via !== undefined

  return items
    .filter(({ message }, index) => {
      const following = items[index + 1]?.message
      const isReply = message.role === 'assistant' && callsOf(message.content).length === 0
      return isRequest(message) || (isReply && (!following || isRequest(following)))
    })
    .slice(-HISTORY_MESSAGES)
    .map(({ id }) => id)
}

function correction(state: State): Message[] {
  const { rejected } = planSlice.of(state)
  if (!rejected) return []

  const text = `That cannot be used: ${rejected.problem}. Reply again, with the JSON only.`
  return [
    { role: 'assistant', content: textContent(rejected.reply.trim() || '(no reply)') },
    { role: 'user', ...pluginMessage('plan', 'correction', text) },
  ]
}
