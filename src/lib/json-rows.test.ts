import fc from 'fast-check'
import { expect, test } from 'vitest'
import { findText, MAX_MATCHES } from './find-text'
import { readContainer } from './json-node'
import { childrenOf, firstOpen, foldersAbove, rootRow, rowAt, textsBelow } from './json-rows'

const treeOf = (value) =>
  rootRow(readContainer(typeof value === 'string' ? value : JSON.stringify(value)))
const textsIn = (root) => [...textsBelow(root)].map(([, text]) => text)

test('numbers, the order of keys and a repeated key are shown as they were written', () => {
  const root = treeOf('{"2": 12345678901234567891, "1": 0.10000000000000000001, "1": 1e400}')

  expect(textsIn(root)).toEqual([
    ...['2', '12345678901234567891', '1', '0.10000000000000000001', '1', '1e400'],
  ])
})

test('a string that looks like another kind of value keeps its quotes', () => {
  expect(textsIn(treeOf(['7', 7, 'null', '', 'seven ', 'seven']))).toEqual([
    ...['"7"', '7', '"null"', '""', '"seven "', 'seven'],
  ])
})

test('a search finds a field deep in a long list and inside a string, with the way to it', () => {
  const orders = Array.from({ length: 25_000 }, (_, id) => ({ id }))
  orders[12_345] = { 'raw reply': '{"Refund (€)":"none"}' }
  const root = treeOf({ orders })

  const [match, ...others] = findText(textsBelow(root), 'NONE')
  expect(others).toEqual([])
  expect(rowAt(root, match.place).path).toBe('orders[12345]["raw reply"]["Refund (€)"]')
  expect(foldersAbove(match.place).map((id) => rowAt(root, id).label)).toEqual([
    ...['orders', '10000 to 19999', '12300 to 12399', 12_345, 'raw reply'],
  ])
  expect(findText(textsBelow(root), 'refund (')).toHaveLength(1)
  expect(findText(textsBelow(root), 'id')).toHaveLength(MAX_MATCHES)
})

test('a small value is open at first, and a long list is not', () => {
  const root = treeOf({ passed: Array(90).fill(1), failed: [{ log: 'a\nb' }] })
  expect(firstOpen(root).map((id) => rowAt(root, id).path)).toEqual([
    ...['failed', 'failed[0]', 'failed[0].log'],
  ])
})

test('each row holds the exact text of its value', () => {
  fc.assert(
    fc.property(fc.array(fc.jsonValue({ stringUnit: 'binary' })), fc.nat(2), (values, indent) => {
      const rows = childrenOf(treeOf(JSON.stringify(values, null, indent)))

      expect(rows.map(({ node }) => JSON.stringify(JSON.parse(node.source)))).toEqual(
        values.map((value) => JSON.stringify(value)),
      )
    }),
  )
})
