import { expect, test } from 'vitest'
import { addInput } from '../agent/inbox'
import { digest } from '../lib/digest'
import { canonicalJson } from '../lib/json'
import { rig } from '../testing/rig'
import { parseExperiment } from './experiment-file'
import { writeLog } from './log-file'
import { Start } from './start'

const image = { type: 'image', mediaType: 'image/png', data: 'A'.repeat(6e5), opaque: undefined }
const r = rig()
await r.input(addInput('followup', 'A "quote", 東京 and 😀\n', undefined, [image, image]))
const TEXT = writeLog({ id: 'start' }, r.agent.log).join('')

test.each([
  ['as Stepwell writes it', TEXT, false],
  ['with another header', TEXT.replace('"start"', '"mine"'), true],
  ['with a blank last line', `${TEXT}\n`, true],
])('a start %s keeps its text and the digest that result keys are made of', (_, text, isKept) => {
  const start = Start.fromSent(structuredClone(Start.read(text).toSent()))
  const settings = [{ b: 1, a: 2 }, 'run', undefined]

  expect([start.toJSON() === text, start.text !== undefined]).toEqual([true, isKept])
  expect(start.digestWith(settings)).toBe(digest(canonicalJson([text, ...settings])))
})

test('a start that is no log is refused with the cause', () => {
  expect(() => parseExperiment({ start: '{}' })).toThrow(/start: Not a Stepwell log/)
})
