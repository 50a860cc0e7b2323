import { expect, test } from 'vitest'
import { variantsOf } from '../../experiments/versions'
import { parseExperiment } from '../../formats/experiment-file'
import { placeToTake, withTaken } from './take-in-column'
import { textsOfColumn, variantWith } from './texts'

const EDIT = { reason: '', before: 'Pay in euros.', find: 'euros', with: 'euros, not cents' }

const promptsOf = (experiment) =>
  variantsOf(experiment).map((variant) => textsOfColumn(experiment, variant)[0].text)

function take(experiment, name, edit = EDIT) {
  return withTaken({ experiment, place: placeToTake(experiment, name, [edit]) }, edit).experiment
}

test('taking twice does what taking once does', () => {
  const once = take(parseExperiment({ agent: { system: EDIT.before } }), 'baseline')

  expect(promptsOf(once)).toEqual(['Pay in euros, not cents.'])
  expect(take(once, 'baseline')).toBe(once)
})

test('a column that keeps to a version stays, and gets one new column', () => {
  const experiment = parseExperiment({
    agent: { system: 'Other.' },
    versions: [{ number: 1, agent: { system: EDIT.before } }],
    variants: [{ name: 'old', version: 1 }, { name: 'new' }],
  })

  expect(promptsOf(take(take(experiment, 'old'), 'old'))).toEqual([
    'Pay in euros.',
    'Other.',
    'Pay in euros, not cents.',
  ])
})

test('an edit whose passage has gone is refused', () => {
  const experiment = parseExperiment({ agent: { system: 'Pay in pounds.' } })
  expect(() => take(experiment, 'baseline')).toThrow('no longer there')
})

test("a command's edit is a replacement that leaves its clock alone", () => {
  const before = 'Pay in euros. It is 10:15'
  const experiment = parseExperiment({
    command: ['agent'],
    recorded: [{ text: before, varies: [[20, 25]] }],
  })
  const edit = { reason: '', before, find: '', with: 'Check twice.' }
  const { replace } = variantWith(experiment, { name: 'baseline' }, edit)
  const later = { ...experiment, recorded: [{ text: 'Pay in euros. It is 11:40' }] }

  expect(take(experiment, 'baseline', edit).variants[0].replace).toEqual(replace)
  expect(textsOfColumn(later, { name: 'edited', replace })[0].text).toBe(
    'Pay in euros. It is 11:40\n\nCheck twice.',
  )
})
