import { expect, test } from 'vitest'
import { nestSessions } from './tree'

const subAgent = (id, createdAt) => ({ id, createdAt, parent: { id: 'root', kind: 'sub-agent' } })
const below = [
  { id: 'fork', parent: { id: 'root' }, subAgents: ['first'] },
  subAgent('second', 2),
  subAgent('first', 1),
]
const rowsOf = (records) =>
  nestSessions(records).map(({ record, depth }) => `${depth} ${record.id}`)

test('sub-agents stand under their parent in the order they began, before its forks', () => {
  expect(rowsOf([...below, { id: 'root' }])).toEqual(['0 root', '1 first', '1 second', '1 fork'])
})

test('a sub-agent whose parent is gone stands under a fork that shares it', () => {
  expect(rowsOf(below)).toEqual(['0 fork', '1 first', '0 second'])
})
