import { expect, test } from 'vitest'
import { parseExperiment } from '../../formats/experiment-file'
import { layOutGrid } from '../grid'
import { modelOfColumn, onModel, withColumn, withDefaultNames } from './columns'

const large = { baseUrl: 'https://example.test/v1', id: 'large', params: { temperature: 0 } }
const single = parseExperiment({ prompt: 'Go', agent: { system: 'Be kind', model: large } })
const small = { ...modelOfColumn(single), id: 'small', params: {} }

const names = ({ variants }) => variants.map(({ name }) => name)
const keys = (experiment) => layOutGrid(experiment).cells.map(({ key }) => key)

test('a column on another model has only that model, and going back finds its answers', () => {
  const moved = onModel(single, { name: 'a' }, small)
  const back = onModel(single, moved, { ...small, id: 'large' })

  expect(modelOfColumn(single, moved)).toEqual(small)
  expect(keys({ ...single, variants: [moved] })).not.toEqual(keys(single))
  expect(keys({ ...single, variants: [back] })).toEqual(keys(single))
})

test('columns are named after their models, each name once', () => {
  const two = { ...single, variants: withColumn(single, onModel(single, { name: '' }, small), 1) }
  const three = { ...two, variants: withColumn(two, { name: '' }, 2) }

  expect(names(three)).toEqual(['large', 'small', 'large 2'])
  expect(keys(three)[0]).toBe(keys(single)[0])
})

test("a default name follows its column's model and version, and the user's own name stays", () => {
  const old = { ...single, variants: [{ name: 'large' }, { name: 'Mine' }] }
  const pinned = old.variants.map((variant) => ({ ...variant, version: 1 }))

  expect(names(withDefaultNames(old, { agent: { model: small } }))).toEqual(['small', 'Mine'])
  expect(names(withDefaultNames(old, { variants: pinned }))).toEqual(['v1 large', 'Mine'])
  expect(withDefaultNames(old, { agent: single.agent })).toEqual({ agent: single.agent })
})
