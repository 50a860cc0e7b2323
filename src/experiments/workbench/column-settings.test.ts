import { expect, test } from 'vitest'
import { configure, parseAgent } from '../../formats/agent-file'
import { parseExperiment } from '../../formats/experiment-file'
import { Start } from '../../formats/start'
import { rig } from '../../testing/rig'
import { layOutGrid } from '../grid'
import { numbered, variantsOf } from '../versions'
import { withModel, withModelForAll, withParameters } from './column-model'
import {
  atVersion,
  keptTo,
  madeOwn,
  madeShared,
  settingsIn,
  sharingColumns,
  withSettings,
  withSharedReplace,
  withVersion,
} from './column-settings'
import { versionChanges } from './version-changes'

const model = { baseUrl: 'http://localhost:1/v1', id: 'large' }
const tools = [{ kind: 'manual', name: 'lookup' }]

const at = (place, file) => ({
  place,
  experiment: parseExperiment({ prompt: 'Go', agent: { system: 'A', model, tools }, ...file }),
})
const ran = ({ experiment, place }) => ({
  place,
  experiment: { ...experiment, versions: numbered(experiment) },
})
const agents = ({ experiment }) =>
  variantsOf(experiment).map((variant) => parseAgent(settingsIn(experiment, variant)))
const prompts = (column) => agents(column).map(({ system }) => system)
const keys = ({ experiment }) => layOutGrid(experiment).cells.map(({ key }) => key)

const THREE = { variants: [{ name: 'a' }, { name: 'b' }, { name: 'c', agent: { system: 'C' } }] }

test('an edit changes the columns that share the setting, and says which they are', () => {
  const { experiment } = at(0, THREE)
  const names = (place) =>
    sharingColumns(experiment, experiment.variants[place], 'system').map(({ name }) => name)

  expect(prompts(withSettings(at(1, THREE), { system: 'X' }))).toEqual(['X', 'X', 'C'])
  expect(prompts(withSettings(at(2, THREE), { system: 'X' }))).toEqual(['A', 'A', 'X'])
  expect([names(1), names(2)]).toEqual([['a', 'b'], ['c']])
})

test('an edit that only one column sees leaves the answers of the others', () => {
  const before = at(0, { variants: [{ name: 'a' }, { name: 'c', agent: { system: 'C' } }] })
  const after = withSettings(before, { system: 'X' })

  expect([prompts(after), keys(after)[1]]).toEqual([['X', 'C'], keys(before)[1]])
  expect(keys(withSettings(after, { system: 'A' }))).toEqual(keys(before))
})

test('a column can get a prompt of its own, and give it up without losing it', () => {
  const own = withSettings(madeOwn(at(1, THREE), 'system'), { system: 'X' })
  const shared = madeShared(own, 'system')

  expect([prompts(own), prompts(shared)]).toEqual([
    ['A', 'X', 'C'],
    ['A', 'A', 'C'],
  ])
  expect(prompts(withVersion(shared, 1))).toEqual(['A', 'X', 'C'])
})

test('a tool that is switched off and on again finds the answers from before', () => {
  const first = ran(at(0))
  const [tool] = agents(first)[0].tools
  const off = withSettings(first, { tools: [{ ...tool, enabled: false }] })

  expect(keys(off)).not.toEqual(keys(first))
  expect(keys(withSettings(off, { tools: [{ ...tool, enabled: undefined }] }))).toEqual(keys(first))
})

test.each([
  ['alone', 'B', [], ['A', 'X']],
  ['beside one that is the same', 'A', [{ name: 'now' }], ['A', 'A', 'X']],
  ['beside one that is edited', 'B', [{ name: 'now' }], ['A', 'B', 'X']],
])(
  'an edit to a column that keeps to a version, %s, adds a column',
  (_, system, others, expected) => {
    const { versions } = ran(at(0)).experiment
    const variants = [{ name: 'old', version: 1, agent: { model: { id: 'small' } } }, ...others]
    const before = at(0, { agent: { system, model }, variants, versions })
    const after = withSettings(before, { system: 'X' })

    expect(prompts(after)).toEqual(expected)
    expect(agents(after)[after.place]).toEqual({ ...agents(before)[0], system: 'X' })
    expect(keys(after).slice(0, -1)).toEqual(keys(before))
  },
)

test('a prompt that was changed at a stop can be edited further, and restored', async () => {
  const r = rig({ file: { system: 'Recorded' } })
  await r.send('Hello')
  const variants = [{ name: 'without' }, { name: 'with', edits: [configure({ system: 'Mine' })] }]
  const before = at(1, { agent: {}, start: new Start(r.agent.log), variants })
  const after = withSettings(before, { system: 'Better' })

  expect(prompts(before)).toEqual(['Recorded', 'Mine'])
  expect(prompts(after)).toEqual(['Recorded', 'Better'])
  expect(after.experiment.variants[1].edits).toBeUndefined()
  expect(prompts(withVersion(after, 1))).toEqual(['Recorded', 'Mine'])
})

test('a column that keeps to a version runs its prompt on its own model, whatever its edits had set', () => {
  const r = rig({ file: { system: 'Recorded' } })
  const edits = [configure({ system: 'Mine', model: parseAgent({ model }).model })]
  const variants = [{ name: 'without' }, { name: 'with', edits }]
  const before = ran(at(1, { agent: {}, start: new Start(r.agent.log), variants }))

  const kept = keptTo(before, 1)
  const beside = settingsIn(before.experiment, atVersion(variants[1], 1))

  for (const agent of [agents(kept)[1], beside])
    expect([agent.system, agent.model.id]).toEqual(['Recorded', 'large'])
  expect(prompts(keptTo(kept, undefined))).toEqual(['Recorded', 'Mine'])
})

test("a model is one column's, and going back to it finds its answers", () => {
  const before = at(1, THREE)
  const [{ model: large }] = agents(before)
  const warm = withParameters(before, large, { temperature: 1 })
  const temperatures = (column) => agents(column).map((agent) => agent.model.params.temperature)

  expect(temperatures(warm)).toEqual([undefined, 1, undefined])
  expect(keys(withModel(warm, large))).toEqual(keys(before))
  expect(keys(withParameters(warm, large, {}))).toEqual(keys(before))

  const small = withModel(before, { ...large, id: 'small' })
  const warmSmall = withParameters(small, agents(small)[1].model, { temperature: 1 })
  expect(agents(warmSmall)[1].model).toMatchObject({ id: 'small', params: { temperature: 1 } })
  expect(keys(withParameters(warmSmall, agents(warmSmall)[1].model, {}))).toEqual(keys(small))
  expect(
    temperatures({ experiment: withModelForAll(warm.experiment, agents(warm)[1].model) }),
  ).toEqual([1, 1, 1])
})

test('each version says what it changed', () => {
  const steps = [
    { system: 'Amounts are in euros.' },
    { system: 'Amounts are in cents.' },
    { tools: [], variables: { shop: 'Tents' } },
  ]
  const last = steps.reduce((column, step) => ran(withSettings(column, step)), at(0))

  expect([...versionChanges(last.experiment).values()]).toEqual([
    'The first version',
    '“euros” → “cents”',
    'lookup; variables',
  ])
})

test("an edit of a command's prompt, and its undoing by a version, reach the columns on other models", () => {
  const replace = [{ find: 'euros', with: 'cents' }]
  const variants = [
    { name: 'own' },
    { name: 'small', agent: { model: { id: 'small' } } },
    { name: 'copy' },
    { name: 'kept', version: 1, agent: { model: { id: 'large' } } },
  ]
  const file = { command: ['agent'], agent: {}, prompt: '', variants, versions: [{ number: 1 }] }
  const lists = ({ experiment }) => experiment.variants.map((variant) => variant.replace)

  const edited = withSharedReplace(at(0, file), replace)
  expect(lists(edited)).toEqual([replace, replace, undefined, undefined])

  const back = withVersion(edited, 1)
  expect(lists(back)).toEqual(Array(4).fill(undefined))
  expect(back.experiment.versions[1].replace).toEqual(replace)
})
