import { describe, expect, test } from 'vitest'
import { modelEntrySchema, onConnection } from '../../providers/model'
import { keyPlaceOf, secretKey } from '../grants'
import { place, withConnection, withModel, withoutConnection } from './changes'
import { choiceOn, settingsOf } from './choices'
import { readSaved, serves, writeSaved } from './saved'

const api = 'openai-chat'
const at = (baseUrl) => ({ api, baseUrl })
const [A, B, ELSEWHERE] = ['https://a.test/v1', 'https://a.test/other', 'https://b.test/v1'].map(at)
const price = { input: 1, output: 2, cacheWrite: 3 }

/** A browser's connections and keys, changed as the dialog changes them. */
function browser(text = null, keys = new Map()) {
  const placeOf = (endpoint) => secretKey(...Object.values(keyPlaceOf(endpoint)))
  const keyOf = (endpoint) => keys.get(placeOf(endpoint))
  const self = {
    saved: readSaved(text),
    keys,
    save(endpoint, key, { name = '', edited } = {}) {
      const placed = place({ endpoint, key, name, edited }, self.saved.connections, keyOf)
      self.saved = readSaved(writeSaved(withConnection(self.saved, placed), null))
      if (key) keys.set(placeOf(placed.connection), key)
      return placed.connection
    },
    all: () => self.saved.connections.map((connection) => [connection.name, keyOf(connection)]),
  }
  return self
}

describe('keys', () => {
  test('each connection on one origin keeps its own key', () => {
    const { save, all } = browser()
    save(A, 'one')
    save(A, 'two')
    save(B, 'three', { name: 'Other' })

    expect(all()).toEqual([
      ['a.test', 'one'],
      ['a.test (2)', 'two'],
      ['Other', 'three'],
    ])
  })

  test('a connection that is entered again, with its key or with none, is not doubled', () => {
    const { save, all, keys } = browser()
    save(A, 'one')
    save(A, 'one')
    save(A, '')
    keys.clear()
    save(A, 'typed in a new tab')

    expect(all()).toEqual([['a.test', 'typed in a new tab']])
  })

  test("a shared key that is changed in one connection stays the other's", () => {
    const { save, all } = browser()
    const first = save(A, 'one')
    save(B, '', { name: 'Other' })
    expect(all().map(([, key]) => key)).toEqual(['one', 'one'])

    save(A, 'new', { edited: first })
    expect(all().map(([, key]) => key)).toEqual(['new', 'one'])
  })

  test('a key does not follow a connection to another origin', () => {
    const { save, all } = browser()
    save(ELSEWHERE, '', { name: 'a.test', edited: save(A, 'one') })

    expect(all()).toEqual([['b.test', undefined]])
  })

  test('a name that is taken is refused', () => {
    const { save } = browser()
    save(A, 'one', { name: 'Work' })

    expect(() => save(A, 'two', { name: 'Work' })).toThrow('Another connection is called “Work”')
  })
})

describe('what earlier versions stored', () => {
  const keys = () => new Map([['https://a.test', 'old']])

  test('0.1.0 had only a URL and a name', () => {
    const { saved, all } = browser('[{"baseUrl":"https://a.test/v1","id":"m"}]', keys())

    expect(all()).toEqual([['a.test', 'old']])
    expect(saved.connections[0]).toMatchObject({ ...A, used: ['m'] })
  })

  test("0.2.0's models are grouped by endpoint, with their prices, headers and keys", () => {
    const headers = { 'X-Gate': '{{secret.GATE}}' }
    const entries = [
      { ...A, id: 'big', price },
      { ...A, id: 'small' },
      { id: 'damaged' },
      { ...A, id: 'gated', headers },
      { ...B, api: 'anthropic', preset: 'anthropic', id: 'claude', price },
    ]
    const { saved, all } = browser(JSON.stringify(entries), keys())
    const choices = saved.connections.flatMap((connection) =>
      connection.used.map((id) => choiceOn(connection, id, saved)),
    )

    expect(choices).toEqual(entries.filter(({ baseUrl }) => baseUrl))
    expect(all().map(([, key]) => key)).toEqual(['old', 'old', 'old'])
    expect(serves(saved.connections[0], modelEntrySchema.parse(entries[1]))).toBe(true)
    expect(readSaved(writeSaved(saved, null))).toEqual(saved)
  })

  test('nonsense reads as nothing, and what a newer version stored is not overwritten', () => {
    expect(readSaved('{')).toEqual({ connections: [], models: [] })
    expect(() => writeSaved(readSaved(null), '{"version": 3}')).toThrow('newer version')
  })
})

describe('settings', () => {
  const big = modelEntrySchema.parse({
    ...A,
    id: 'big',
    params: { temperature: 0.2 },
    contextWindow: 9000,
    quirks: { images: false },
    price,
  })
  const none = readSaved(null)
  const kept = withModel(none, { ...A, id: 'big', settings: settingsOf(big), price })
  const other = onConnection(big, { ...ELSEWHERE, id: 'other', params: { temperature: 1 } })

  test("a switch and back restores a model, from the session's past or from what is saved", () => {
    expect([other.price, other.contextWindow, other.quirks.images]).toEqual([
      undefined,
      undefined,
      true,
    ])
    expect(onConnection(other, choiceOn(A, 'big', none, [big, other]))).toEqual(big)
    expect(onConnection(other, choiceOn(A, 'big', kept))).toEqual(big)
  })

  test('a corrected price goes before the one in a session, and leaves the other settings', () => {
    const corrected = withModel(kept, { ...A, id: 'big', price: { input: 0.01, output: 0.02 } })

    expect(choiceOn(A, 'big', corrected, [big]).price.input).toBe(0.01)
    expect(choiceOn(A, 'big', corrected).contextWindow).toBe(9000)
  })

  test('they follow a corrected address, and go with the last connection that offers the model', () => {
    const self = browser()
    self.saved = kept
    const [first, second] = [self.save(A, 'one'), self.save(A, 'two')]
    const left = withoutConnection(self.saved, first)

    expect(left.models).toEqual(kept.models)
    expect(withoutConnection(left, second).models).toEqual([])
    expect(choiceOn(self.save(B, '', { edited: first }), 'big', self.saved).price).toEqual(price)
  })
})
