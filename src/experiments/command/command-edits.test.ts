import fc from 'fast-check'
import { expect, test } from 'vitest'
import { withReplacements } from '../../attach/replace'
import { replacementsFor, withEdit } from './command-edits'
import { withRun } from './command-prompts'
import { learnedFrom } from './command-workbench'

const SEEDED = { seed: 21, numRuns: 400 }
const unit = fc.constantFrom('a', 'euros', 'in the', ' ', ' ', '. ', '\n', '😀', '7', '$&', '{{1}}')
const texts = fc.string({ unit, size: 'medium' })
const splices = fc.array(fc.tuple(fc.nat(), fc.nat(12), fc.string({ unit })), { maxLength: 4 })

function spliced(text, changes) {
  const change = (chars, [at, length, added]) =>
    chars.toSpliced(at % (chars.length + 1), length, added)
  return changes.reduce(change, [...text]).join('')
}

/** A prompt whose parts in square brackets vary. */
function prompt(marked) {
  const varies = Array.from(marked.matchAll(/\[(.*?)\]/g), ({ 1: part, index }, nth) => [
    index - 2 * nth,
    index - 2 * nth + part.length,
  ])
  return { text: marked.replace(/[[\]]/g, ''), varies }
}

test('a list gives exactly the edited texts, whatever they share and wherever they vary', () => {
  const pairs = fc.array(fc.tuple(texts, splices, fc.uniqueArray(fc.nat(80), { maxLength: 4 })), {
    minLength: 1,
    maxLength: 3,
  })

  fc.assert(
    fc.property(pairs, (all) => {
      const recorded = all.map(([text, , cuts], place) => {
        const [a, b, c, d] = cuts.filter((cut) => cut <= text.length).sort((x, y) => x - y)
        const varies = [
          [a, b],
          [c, d],
        ].filter(([, to]) => to !== undefined)
        return { text, varies, tool: place === 0 ? undefined : `tool${place}` }
      })
      const edited = all.map(([text, changes]) => spliced(text, changes))
      const replace = replacementsFor(recorded, edited)

      expect(recorded.map((one) => withReplacements(one, replace))).toEqual(edited)
      expect(replace.every(({ find }) => find !== '')).toBe(true)
    }),
    SEEDED,
  )
})

test('an edit of any line holds for another clock and another case', () => {
  const lines = [
    'You are the refund desk.',
    'The time is [T]',
    'Give prices in euros.',
    'They ask: "[Q]".',
  ]
  const filled = (all, time, question) =>
    all.join('\n').replace('[T]', time).replace('[Q]', question)
  const words = fc.string({ unit: fc.constantFrom('Be', 'brief', ' ', '.'), minLength: 1 })

  fc.assert(
    fc.property(
      fc.shuffledSubarray(lines, { minLength: 4 }),
      fc.nat(4),
      fc.nat(1),
      words,
      (order, at, dropped, line) => {
        const edited = order.toSpliced(at, dropped, line)
        const recorded = prompt(filled(order, '[09:15]', '[Where is A-7?]'))
        const replace = replacementsFor([recorded], [filled(edited, '09:15', 'Where is A-7?')])
        const other = ['23:59', 'It leaks. I want "euros".\nNow.']

        expect(withReplacements({ text: filled(order, ...other) }, replace)).toBe(
          filled(edited, ...other),
        )
      },
    ),
    SEEDED,
  )
})

test('one changed word is one short replacement, which other texts do not have', () => {
  const system = 'You are the desk. Orders have their amounts in euros. Be kind.'
  const recorded = [{ text: system }, { tool: 'pay', text: 'Pays amounts in euros.' }]

  expect(withEdit(recorded, [], { place: 0, text: system.replace('euros', 'cents') })).toEqual([
    { find: 'their amounts in euros.', with: 'their amounts in cents.' },
  ])
})

test('of two equal descriptions, one can be changed', () => {
  const recorded = ['a', 'b'].map((tool) => ({ tool, text: 'Finds it.' }))
  expect(replacementsFor(recorded, ['Finds it.', 'Finds all.'])).toMatchObject([{ in: 'tool:b' }])
})

test('a prompt that another has all of cannot be changed alone', () => {
  const recorded = [{ text: 'Be kind to all.' }, { text: 'Be kind to all. Be brief.' }]
  expect(() => withEdit(recorded, [], { place: 0, text: 'Be rude.' })).toThrow('changed alone')
})

test('an edit keeps the other edits, and the replacements for texts that are not recorded', () => {
  const recorded = [{ text: 'Use euros.' }, { tool: 'find', text: 'Finds it.' }]
  const unseen = { find: 'Summarise', with: 'List' }
  const replace = withEdit(recorded, [unseen, { find: 'euros', with: 'cents' }], {
    place: 1,
    text: 'Finds all.',
  })

  expect(replace).toContainEqual(unseen)
  expect(recorded.map((one) => withReplacements(one, replace))).toEqual([
    'Use cents.',
    'Finds all.',
  ])
  expect(withEdit(recorded, [replace[1]], { place: 0, text: 'Use euros.' })).toEqual([])
})

test('an edit that leaned on a part that varies is written anew once a run shows that', () => {
  const sent = (name) => ({ text: `Be polite to them.\nThe customer is ${name}` })
  const recorded = withRun([], [sent('Ann')])
  const replace = withEdit(recorded, [], { place: 0, text: `${sent('Ann').text}\nBe brief.` })

  const learned = learnedFrom({ recorded, variants: [{ name: 'a', replace }] }, [[sent('Bob')]])
  expect(learned.recorded[0].text).toBe(sent('Ann').text)
  expect(withReplacements(sent('Cy'), learned.variants[0].replace)).toBe(
    `${sent('Cy').text}\nBe brief.`,
  )
  expect(learnedFrom(learned, [[sent('Bob')]])).toBeUndefined()
})

test('a word that is changed all over a long prompt makes a short list', () => {
  const rules = Array.from(
    { length: 300 },
    (_, n) => `Rule ${n} has its amounts in euros. Keep to it.`,
  )
  const recorded = { text: rules.join('\n') }
  const edited = recorded.text.replaceAll('euros', 'cents')
  const replace = replacementsFor([recorded], [edited])

  expect(replace.length).toBeLessThanOrEqual(40)
  expect(Math.max(...replace.map(({ find }) => find.length))).toBeLessThan(1000)
  expect(withReplacements(recorded, replace)).toBe(edited)
})
