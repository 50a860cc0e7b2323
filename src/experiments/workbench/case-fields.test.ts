import { expect, test } from 'vitest'
import { toLongCase } from '../../formats/case'
import { parseExperiment } from '../../formats/experiment-file'
import { planGrid } from '../grid'
import {
  asEdited,
  namesOf,
  shapeOf,
  withAdded,
  withoutAdded,
  withTurn,
  withValue,
} from './case-fields'

const FILE = {
  agent: { system: '{{shop}} {{tone}}', variables: { tone: 'kind' } },
  prompt: '{{message}}',
}
const SHAPE = shapeOf(parseExperiment(FILE))

test('a case has a field for what it needs, under its own spelling', () => {
  expect(namesOf({ vars: { Shop: 'A', id: 1 } }, SHAPE)).toEqual(['message', 'Shop', 'id'])
  expect(namesOf({ vars: {}, turns: ['{{order}}'] }, SHAPE)).toEqual(['shop', 'order'])
})

test('a plain row stays one until it has more than values', () => {
  const row = { message: 'Hi', __expected: 'contains: a' }
  const long = toLongCase(row)

  expect(asEdited(row, { ...long, vars: { message: 'Ho' }, tags: [], description: '' })).toEqual({
    ...row,
    message: 'Ho',
  })
  expect(asEdited(row, { ...long, tags: ['a'] })).toEqual({ ...long, tags: ['a'] })
})

test('a message becomes the first turn as the text that it was', () => {
  const talking = withTurn({ vars: { message: 'Say {{x}}', shop: 'A' } }, SHAPE)
  expect(talking).toEqual({ vars: { shop: 'A' }, turns: ['Say \\{{x}}', ''] })
})

test("labelling a case keeps its runs, and editing it keeps all others'", () => {
  const [a, b] = ['A', 'B'].map((message) => ({ message, shop: 'S' }))
  const marks = (cases) =>
    planGrid(parseExperiment({ ...FILE, cases })).cells.map(({ key, pairing }) => [
      key,
      pairing.gradedBy,
    ])

  expect(marks([asEdited(a, { ...toLongCase(a), tags: ['t'] }), b])).toEqual(marks([a, b]))
  expect(marks([withValue(withValue(a, 'more', '1'), 'message', 'C'), b])[1]).toEqual(
    marks([a, b])[1],
  )
})

test('added cases replace a blank one, and taking them out leaves earlier and edited ones', () => {
  const [a, b] = [{ message: 'A' }, { message: 'B' }]

  expect(withAdded([a, { message: '' }], [b])).toEqual([a, b])
  expect(withoutAdded([a, a, { message: 'B, edited' }], [a, b])).toEqual([
    a,
    { message: 'B, edited' },
  ])
})
