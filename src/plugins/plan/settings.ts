import * as z from 'zod'
import type { SettingsForm } from '../../agent/plugin'
import { defineSettings } from '../../agent/slice'

// These give types and no example, since a small model copies an example word for word.
const DECOMPOSE = `You plan the work of an agent. Decide whether the user's latest request needs several distinct pieces of work.

Reply with JSON only, of this type:
{"needs_decomposition": boolean, "dag": [{"id": string, "description": string, "depends_on": string[]}], "reason": string}

Give each node its own short id, and describe what to do. List in depends_on the ids of the earlier nodes whose results it needs. For a request that takes one piece of work, set needs_decomposition to false and leave dag empty.

The agent's instructions:
{{system}}

The agent's tools:
{{tools}}`

const NODE = `Work on node "{{node}}" of the plan: {{description}}

The plan (its nodes are not tools):
{{plan}}

Do only this, with a tool if it needs one, and then state the result briefly: {{description}}`

const SUMMARY = `Sum up in a few words what was done above for this task: {{description}}

Reply with JSON only, of the type {"verb": string, "object": string}. The verb is one word in the past tense. The object follows it, and gives the main result.`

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
    /** Whether the plan and the summaries are asked for with a JSON Schema. */
    withSchema: z.boolean().default(true),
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
    ['Hold plans and summaries to a schema', 'withSchema', 'switch'],
    ['Decompose prompt', 'decomposePrompt', 'prompt', 'Knows {{system}} and {{tools}}.'],
    ['Node prompt', 'nodePrompt', 'prompt', 'Knows {{node}}, {{description}} and {{plan}}.'],
    ['Summary prompt', 'summaryPrompt', 'prompt', 'Knows {{node}} and {{description}}.'],
    ['Final-answer prompt', 'answerPrompt', 'prompt', 'Knows {{plan}} and {{request}}.'],
  ],
}

export const strategyOf = defineSettings('strategy', strategySchema)

/** A log holds its settings as resolved, so in one without `withSchema` no schema was sent. */
export const planSettingsOf = defineSettings(
  'plan',
  planSchema
    .unwrap()
    .extend({ withSchema: z.boolean().default(false) })
    .prefault({}),
)
