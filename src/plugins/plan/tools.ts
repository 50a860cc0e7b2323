import * as z from 'zod'
import { defineTool, failure, success, type Tool } from '../../agent/tool'
import { type PlanNode, writtenIdSchema, writtenNodeSchema } from './dag'
import { revisionProblem } from './edit'
import { type Plan, planSlice } from './state'

const NO_NODE = 'No node of a plan is running.'

const updateSchema = z.object({
  action: z.enum(['replan', 'mark_done', 'add_step', 'remove_step']),
  id: writtenIdSchema.optional().describe('The node to add, remove or mark done'),
  description: z.string().optional().describe('For add_step'),
  depends_on: z.array(writtenIdSchema).optional().describe('For add_step'),
  dag: z
    .array(writtenNodeSchema)
    .optional()
    .describe('For replan: the nodes, with the running one'),
})

type Update = z.infer<typeof updateSchema>

/** Each gives the plan's new nodes, or says what the update lacks. */
const UPDATES: Record<Update['action'], (update: Update, plan: Plan) => PlanNode[] | string> = {
  replan({ dag }, { nodes, runs }) {
    if (!dag) return 'replan needs a dag'

    // Finished nodes stay, so that new ones can build on them.
    const finished = nodes.filter(({ id }) => runs.get(id)?.outcome)
    return [...finished.filter(({ id }) => !dag.some((node) => node.id === id)), ...dag]
  },

  add_step({ id, description, depends_on = [] }, { nodes }) {
    if (!id || !description) return 'add_step needs an id and a description'
    return [...nodes, { id, description, depends_on }]
  },

  remove_step({ id }, { nodes }) {
    const rest = nodes.filter((node) => node.id !== id)
    return rest.length < nodes.length ? rest : `there is no node "${id ?? ''}"`
  },

  mark_done({ id }, { nodes, runs }) {
    if (!nodes.some((node) => node.id === id)) return `there is no node "${id}"`
    return runs.get(id ?? '')?.outcome ? `"${id}" is already over` : [...nodes]
  },
}

export const planTools: readonly Tool[] = [
  defineTool({
    name: 'think_and_reason',
    description: 'Record a thought before acting. It changes nothing.',
    input: z.object({ thought: z.string() }),
    control: true,
    run: () => success('Noted.'),
  }),

  defineTool({
    name: 'agent_stop',
    description: 'End the running node of the plan.',
    input: z.object({ result: z.string().optional().describe('What the node found or did') }),
    control: true,

    run(_, { state, note }) {
      if (!planSlice.of(state).current) return failure(NO_NODE)

      note({ type: 'plan/finish', data: { outcome: 'done' } })
      return success('The node is over.')
    },
  }),

  defineTool({
    name: 'update_step',
    description: 'Revise the plan: replace it, mark a node done, add a node or remove one.',
    input: updateSchema,
    control: true,

    run(update, { state, note }) {
      const { plan, current } = planSlice.of(state)
      if (!plan || !current) return failure(NO_NODE)

      const { action } = update
      const nodeId = action === 'mark_done' ? (update.id ?? current.nodeId) : update.id
      const dag = UPDATES[action]({ ...update, id: nodeId }, plan)
      if (typeof dag === 'string') return failure(`The plan is unchanged: ${dag}.`)

      const problem = revisionProblem(state, dag)
      if (problem) return failure(`The plan is unchanged: ${problem}.`)

      const revision = plan.revision + 1
      note({ type: 'plan/revise', data: { action, revision, dag, nodeId } })
      return success(`The plan is now at revision ${revision}.`)
    },
  }),
]
