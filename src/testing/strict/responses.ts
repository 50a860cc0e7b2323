import assert from 'node:assert/strict'
import { event } from '../server'
import { checkOpenAiSchemas, overTokensAMinute } from './openai'

const FIELDS = [
  'model',
  'input',
  'instructions',
  'tools',
  'tool_choice',
  'stream',
  'store',
  'include',
  'text',
  'max_output_tokens',
]

export function responsesRules() {
  /** The id of the item that followed each reasoning item. */
  const following = new Map()

  return {
    path: '/v1/responses',
    tooLarge: overTokensAMinute(429),
    mayCall: (body) => body.tools && body.tool_choice !== 'none',

    check(body) {
      const open = new Set()
      checkOpenAiSchemas(body.text?.format, body.tools)
      assert(!('top_p' in body), "Unsupported parameter: 'top_p' is not supported with this model.")
      for (const field of Object.keys(body))
        assert(FIELDS.includes(field), `Unknown parameter: '${field}'`)

      for (const [index, item] of body.input.entries()) {
        const [before, after] = [body.input[index - 1], body.input[index + 1]]

        if (item.type === 'reasoning') {
          assert.equal(
            item.encrypted_content,
            `sealed ${item.id}`,
            'The encrypted content could not be verified',
          )
          assert.equal(
            after?.id,
            following.get(item.id),
            'provided without its required following item',
          )
        }
        if ([...following.values()].includes(item.id))
          assert.equal(before?.type, 'reasoning', "provided without its required 'reasoning' item")
        if (item.type === 'function_call')
          assert(open.add(item.call_id) && item.call_id.length <= 64, 'string too long')
        if (item.type === 'function_call_output')
          assert(open.delete(item.call_id), 'No tool call found for function call output')
        if (item.role === 'user')
          assert.equal(open.size, 0, 'No tool output found for function call')
      }
      assert.equal(open.size, 0, 'No tool output found for function call')
    },

    reply({ include }, nth, inputs) {
      const id = `rs_${nth}`
      const summary = [{ type: 'summary_text', text: `Thought ${nth}` }]
      const said = {
        type: 'message',
        id: `msg_${nth}`,
        phase: 'final_answer',
        content: [{ type: 'output_text', text: `Answer ${nth}` }],
      }
      const calls = inputs.map((input, index) => ({
        type: 'function_call',
        id: `fc_${nth}_${index}`,
        call_id: `call_${'x'.repeat(40)}.${nth}${index}`,
        name: 't',
        arguments: JSON.stringify(input),
      }))

      const items = [
        { type: 'reasoning', id, summary, encrypted_content: include && `sealed ${id}` },
        ...(calls[0] ? calls : [said]),
      ]
      following.set(id, items[1].id)

      return [
        ...items.map((item, output_index) =>
          event({ type: 'response.output_item.done', output_index, item }),
        ),
        event({
          type: 'response.completed',
          response: { status: 'completed', usage: { input_tokens: 100, output_tokens: 10 } },
        }),
      ]
    },
  }
}
