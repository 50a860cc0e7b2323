import * as z from 'zod'
import type { Serials } from '../../agent/hooks'
import type { Action } from '../../agent/plugin'
import { fillPrompt } from '../../agent/prompt'
import type { State } from '../../agent/state'
import { findJson } from '../../lib/find-json'
import type { Draft } from '../../log/events'
import { pluginMessage, textOf } from '../../log/message'
import { askForJson, objectOf } from './ask'
import type { PlanNode } from './dag'
import type { NodeOutcome } from './events'
import { isAborted } from './hooks'
import type { NodeRun } from './node-run'
import { answerPrompt, nodePrompt } from './prompts'
import { planSettingsOf } from './settings'
import { type Plan, planSlice } from './state'

const SUMMARY_SHAPE = objectOf({ verb: { type: 'string' }, object: { type: 'string' } })

const summarySchema = z.object({ verb: z.string().trim().min(1), object: z.string().trim() })

const DEFAULT_VERBS: Record<NodeOutcome, string> = {
  done: 'Finished',
  skipped: 'Skipped',
  stalled: 'Stalled on',
  interrupted: 'Interrupted',
}

export function intro(plan: Plan, node: PlanNode): Action {
  const { id: nodeId, description } = node

  return {
    name: 'intro',

    async perform({ state, hooks }) {
      const text = nodePrompt(state, plan, node)
      // In simple mode the user's request says it all.
      const messages = plan.simple ? [] : [pluginMessage('plan', `node ${nodeId}`, text)]

      const event: Serials['agent.step_intro'] = { nodeId }
      const skipped = await isAborted(hooks, 'agent.step_intro', event)
      const phase = event.overridePhase ?? nodeId
      const index = planSlice.of(state).nodesBegun + 1

      return [
        { type: 'plan/intro', data: { nodeId, phase, index, simple: plan.simple, description } },
        skipped
          ? { type: 'plan/finish', data: { outcome: 'skipped' } }
          : { type: 'step/owe', data: { messages, final: false } },
      ]
    },
  }
}

export function askForSummary({ nodeId, description, firstMessage }: NodeRun): Action {
  return {
    name: 'ask for summary',

    perform(context) {
      const { state } = context
      const { items } = state.surface
      const history = items.slice(items.findLastIndex(({ id }) => id < firstMessage) + 1)
      const { summaryPrompt } = planSettingsOf(state)
      const text = fillPrompt(summaryPrompt, state, { node: nodeId, description })

      return [
        askForJson(context, {
          purpose: 'summary',
          schema: SUMMARY_SHAPE,
          system: '',
          history: history.map(({ id }) => id),
          messages: [{ role: 'user', ...pluginMessage('plan', `node ${nodeId}`, text) }],
        }),
      ]
    },
  }
}

export function leave(run: NodeRun, outcome: NodeOutcome): Action {
  return {
    name: 'leave',

    async perform({ state, hooks }) {
      const summed = { ...plainLeave(run, outcome).data, ...readSummary(state) }
      const event: Serials['agent.step_leave'] = { nodeId: run.nodeId, outcome }
      const skipRest = (await isAborted(hooks, 'agent.step_leave', event)) || undefined

      const verb = event.overrideVerb ?? summed.verb
      const object = event.overrideObject ?? summed.object
      return [{ type: 'plan/leave', data: { ...summed, verb, object, skipRest } }]
    },
  }
}

export function answer(plan: Plan): Action {
  return {
    name: 'answer',

    perform({ state }): Draft[] {
      const messages = [pluginMessage('plan', 'answer', answerPrompt(state, plan))]

      return [
        { type: 'plan/answer', data: {} },
        { type: 'step/owe', data: { messages, final: true } },
      ]
    },
  }
}

/** A leave with the default summary and no hooks. */
export function plainLeave({ nodeId, phase }: NodeRun, outcome: NodeOutcome): Draft<'plan/leave'> {
  const data = { nodeId, phase, outcome, verb: DEFAULT_VERBS[outcome], object: phase }
  return { type: 'plan/leave', data }
}

function readSummary(state: State): z.infer<typeof summarySchema> | undefined {
  const text = textOf(planSlice.of(state).reply?.message?.content ?? [])
  return summarySchema.safeParse(findJson(text, 'verb')).data
}
