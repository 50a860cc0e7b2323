import * as z from 'zod'
import type { SettingsForm } from '../../agent/plugin'
import { defineSettings } from '../../agent/slice'

const DECOMPOSE = `You plan the work of an agent. Decide whether the user's latest request needs several distinct pieces of work.

Reply with JSON only, in this shape:
{"needs_decomposition": true, "dag": [{"id": "short-name", "description": "what to do", "depends_on": []}], "reason": "one sentence"}

List in depends_on the ids whose results a node needs. For a request that takes one piece of work, set needs_decomposition to false and leave dag empty.

The agent's instructions:
{{system}}

The agent's tools:
{{tools}}`

const NODE = `Work on node "{{node}}" of the plan: {{description}}

The plan:
{{plan}}

Do only this node. When it is finished, state its result briefly and call no tool.`

const SUMMARY = `Sum up the work on node "{{node}}" ({{description}}) in a few words. Reply with JSON only, such as {"verb": "Priced", "object": "three hotels"}.`

const ANSWER = `The work is over:
{{plan}}

Write the final answer to the user's request from the results above. Say plainly what could not be done.`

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
    ['Final-answer prompt', 'answerPrompt', 'prompt', 'Knows {{plan}}.'],
  ],
}

export const strategyOf = defineSettings('strategy', strategySchema)
export const planSettingsOf = defineSettings('plan', planSchema)
