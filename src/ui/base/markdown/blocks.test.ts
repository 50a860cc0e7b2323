import fc from 'fast-check'
import { marked } from 'marked'
import { expect, test } from 'vitest'
import { BlockSplitter } from './blocks'

const PIECES = [
  'Some **words**.\n\n',
  '# A title\n',
  '- one\n\n- two\n\n  more\n\n',
  '```js\nlet a\n\nlet b\n```\n',
  '| a | b |\n|---|---|\n| 1 | 2 |\n\n',
  '> quote\n\n',
  'See [this].\n\n[this]: https://example.com\n\n',
]

test('a streamed text renders block by block as it does whole', () => {
  const pieces = fc.array(fc.constantFrom(...PIECES), { minLength: 1 })

  const property = fc.property(pieces, fc.integer({ min: 1, max: 9 }), (list, size) => {
    const text = list.join('')
    const splitter = new BlockSplitter()
    for (let end = 0; end < text.length; end += size) splitter.split(text.slice(0, end))

    const blocks = splitter.split(text)
    expect(blocks.join('')).toBe(text)
    expect(blocks.map((block) => marked.parse(block)).join('')).toBe(marked.parse(text))
  })
  fc.assert(property, { seed: 4747, numRuns: 200 })
})

test('only the tail of a long text stays open', () => {
  expect(new BlockSplitter().split('Words.\n\n'.repeat(100)).at(-1).length).toBeLessThan(30)
})
