import { expect, test } from 'vitest'
import {
  parseExperiment,
  readExperimentFile,
  writeExperimentFile,
} from '../formats/experiment-file'
import { planGrid } from './grid'
import { isRemovable, numbered, restored, versionOf } from './versions'

const stored = (experiment) => readExperimentFile(writeExperimentFile(experiment))
const ran = (experiment) => stored({ ...experiment, versions: numbered(experiment) })
const keysOf = (experiment) => planGrid(stored(experiment)).cells.map(({ key }) => key)
const edited = (experiment, system) => ({ ...experiment, agent: { ...experiment.agent, system } })

const SMALL = { model: { id: 'small' } }
const first = ran(
  parseExperiment({
    prompt: 'Go',
    agent: { system: 'One', model: { baseUrl: 'http://a.test', id: 'large' } },
    variants: [{ name: 'large' }, { name: 'small', agent: SMALL }],
  }),
)

test('a prompt gets one number, on any model and however often it runs', () => {
  const second = ran(edited(first, 'Two'))
  const back = ran(edited(second, 'One'))

  expect([first, second, back].map(({ versions }) => versions.length)).toEqual([1, 2, 2])
  expect(back.variants.map((variant) => versionOf(back, variant).number)).toEqual([1, 1])
  expect(versionOf(edited(back, 'Three'), back.variants[0])).toBeUndefined()
})

test('a version that is put in a column finds the answers that it had', () => {
  const variants = first.variants.map((variant) => ({ ...variant, version: 1 }))
  const later = { ...edited(first, 'Two'), variants }

  expect(keysOf(later)).toEqual(keysOf(first))
  expect(planGrid(later).columns.map(({ agent }) => [agent.system, agent.model.id])).toEqual([
    ['One', 'large'],
    ['One', 'small'],
  ])
})

test.each([
  { prompt: 'Go', variants: [{ name: 'a', agent: { system: 'Its own' } }] },
  { command: ['run'], variants: [{ name: 'a', replace: [{ find: 'x', with: 'y' }] }] },
])("a version holds a variant's own changes too: %j", (file) => {
  const experiment = ran(parseExperiment(file))
  const later = { ...experiment, variants: [{ name: 'b', version: 1 }] }

  expect(keysOf(later)).toEqual(keysOf(experiment))
})

test('restoring a version keeps the edit that had not run', () => {
  const draft = edited(first, 'Not run')
  const back = { ...draft, ...restored(draft, 0, first.versions[0]) }

  expect(keysOf(back)).toEqual(keysOf(first))
  expect(back.versions.map(({ agent }) => agent.system)).toEqual(['One', 'Not run'])
})

test('a version that does not exist is refused by its number', () => {
  expect(() => keysOf({ ...first, variants: [{ name: 'a', version: 9 }] })).toThrow(
    'Variant "a": There is no version 9.',
  )
})

test('only an earlier version that no column shows can be removed', () => {
  const third = ran(edited(ran(edited(first, 'Two')), 'Three'))
  const experiment = { ...edited(third, 'Four'), variants: [{ name: 'a', version: 1 }] }

  expect([1, 2, 3].filter((number) => isRemovable(experiment, number))).toEqual([2])
})
