import { expect, test } from 'vitest'
import { readCaseHistory } from '../../formats/case-history'
import { textsOfMessage, withCall, withoutMessage, withText } from './history-edits'

test('a call comes with its result, and goes with it', () => {
  const history = withCall(withCall([{ role: 'user', content: 'Hi' }], 'a'), 'b')
  const again = withCall(withoutMessage(history, 1), 'c')

  expect(again.map((message) => message.tool_call_id)).toEqual([
    ...[undefined, undefined, 'call_2'],
    ...[undefined, 'call_3'],
  ])
  expect(readCaseHistory(again)).toHaveLength(5)
})

test('editing the text of a message keeps its image', () => {
  const image = { type: 'image_url', image_url: { url: 'data:image/png;base64,AAAA' } }
  const edited = withText({ role: 'user', content: [image, { type: 'text', text: 'A' }] }, 0, 'B')

  expect([textsOfMessage(edited), edited.content[0]]).toEqual([['B'], image])
})
