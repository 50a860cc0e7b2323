import * as z from 'zod'
import type { SettingsForm } from '../../agent/plugin'
import { defineSettings } from '../../agent/slice'

// These describe each key and give no example, since a small model copies an example word for word.
const DECOMPOSE = `You plan the work of an agent. Decide whether the user's latest request needs several distinct pieces of work. Do not answer it.

Reply with one JSON object only. Its keys:
- needs_decomposition: true for several pieces of work, and false for one.
- dag: a list of the pieces, in order, or an empty list for one. Each has an id (a short name), a description (what to do) and depends_on (a list of the ids of the earlier pieces whose results it uses).
- reason: one sentence on why.

The agent's instructions:
{{system}}

The agent's tools:
{{tools}}`

const NODE = `Work on node "{{node}}" of the plan: {{description}}

The plan:
{{plan}}

Do only this node. When it is finished, state its result briefly and call no tool.`

const SUMMARY = `Sum up in a few words what was done above for this task: {{description}}

Reply with one JSON object only. Its keys:
- verb: one verb in the past tense.
- object: a few words that follow the verb, with the main result.`

const ANSWER = `The work on the plan:
{{plan}}

The user's request:
{{request}}

Now answer that request from the results above. If a result that it needs is missing, say so.`

export const strategySchema = z
  .string()
  .trim()
  .toLowerCase()
  .pipe(z.enum(['react', 'plan']))
  .default('react')

export const planSchema = z
  .strictObject({
    maxNodes: z.int().positive().max(1000).default(200),
    decomposePrompt: z.string().default(DECOMPOSE),
    nodePrompt: z.string().default(NODE),
    summaryPrompt: z.string().default(SUMMARY),
    answerPrompt: z.string().default(ANSWER),
  })
  .prefault({})

export const planForm: SettingsForm = {
  title: 'Planning',
  place: 2,
  fields: [
    ['Nodes in a plan', 'maxNodes', 'number'],
    ['Decompose prompt', 'decomposePrompt', 'prompt', 'Knows {{system}} and {{tools}}.'],
    ['Node prompt', 'nodePrompt', 'prompt', 'Knows {{node}}, {{description}} and {{plan}}.'],
    ['Summary prompt', 'summaryPrompt', 'prompt', 'Knows {{node}} and {{description}}.'],
    ['Final-answer prompt', 'answerPrompt', 'prompt', 'Knows {{plan}} and {{request}}.'],
  ],
}

export const strategyOf = defineSettings('strategy', strategySchema)
export const planSettingsOf = defineSettings('plan', planSchema)
