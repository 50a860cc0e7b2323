import { expect, test } from 'vitest'
import { cancel } from '../../agent/inbox'
import { replay } from '../../rerun/replay'
import { replayOptions } from '../../runtime/open-agent'
import { testEnvironment } from '../../testing/environment'
import { read } from '../../testing/importing'
import { calls, rig, tool } from '../../testing/rig'
import { exportedText, joined } from '../../testing/streams'
import { exportSessions } from '.'
import { Masks } from './mask'
import { EXPORT_NAMES } from './names'

async function session(asked, reply, { name, ...file } = {}) {
  const r = rig({ main: [reply], tools: [tool('t')], file })
  await r.send(asked)
  return { r, info: { id: 'one', name }, log: r.agent.log }
}

test.each(EXPORT_NAMES)(
  '%s holds no masked string, in any case, escaped, or split over chunks',
  async (format) => {
    const secret = 'Zoë "Q" Acme'
    const escaped = String.raw`{"who": "ZO\u00cb \"Q\" ACME", "at": "/?q=ZO%C3%8B+%22Q%22+ACME"}`
    const reply = {
      text: `Hello ${secret.toUpperCase()}`,
      ...calls(['t', { who: secret, inner: JSON.stringify([secret]) }], ['t', escaped]),
    }
    const given = await session(`I am ${secret.normalize('NFD')}`, reply, { name: 'I am Zoë' })
    const text = await exportedText([given], format, [secret])

    expect(text).toContain('Hello MASKED')
    expect(text).not.toMatch(/zoë|acme/i)
  },
)

test.each(EXPORT_NAMES)('%s holds no masked number, and is still valid', async (format) => {
  const [account, long] = ['48151623', '1234567890123456789']
  const mock = {
    kind: 'mock',
    name: 'm',
    parameters: { type: 'object', examples: [{ id: Number(account) }] },
    result: { id: Number(account), long: BigInt(long), kept: 7 },
  }
  const reply = calls(['m', `{"id": ${account}, "long": [-${long}.5], "kept": 7}`])
  const given = await session('Hi', reply, { tools: [mock] })
  const text = await exportedText([given], format, [account, long])

  expect(text).not.toMatch(/48151623|12345678901/)
  if (/html|markdown/.test(format)) return

  const { events } = read(text).sessions[0].log
  const dataOf = (type) => events.find((event) => event.type === type).data

  expect(JSON.parse(dataOf('tool/call').arguments)).toEqual({
    id: 'MASKED',
    long: ['-MASKED.5'],
    kept: 7,
  })
  expect(JSON.parse(dataOf('tool/result').content[0].text)).toEqual({
    id: 'MASKED',
    long: 'MASKED',
    kept: 7,
  })
})

test.each(EXPORT_NAMES)('%s counts each mask, and never shows a key', async (format) => {
  const key = 'sk-made-up-0123456789'
  const given = await session(`Zoe and ZOE have ${key}`, {
    text: 'Hi zoe',
    ...calls(['t', { who: 'Zoe' }]),
  })
  const masks = new Masks(['zoe', 'Bob', key], [key])
  const text = await joined(exportSessions([given], format, masks))

  // A log has a message in three events, and a call in three.
  const [names, keys] = format === 'jsonl' ? [10, '3 times'] : [4, '1 time']
  expect(masks.report()).toEqual({
    lines: [
      `“zoe”: masked ${names} times.`,
      '“Bob”: 0 found.',
      `Your keys and secrets: masked ${keys}.`,
    ],
    hasMiss: true,
  })
  expect(text).not.toContain(key)
})

test('strings that overlap both go whole', () => {
  expect(new Masks(['Ann Lee', 'Lee Smith']).applyToText('To Ann Lee Smith.')).toBe('To MASKED.')
})

test("a hook's words are masked, and the log's own words and numbers are not", async () => {
  const tools = [{ kind: 'mock', name: 'm', parameters: { properties: { q: { type: 'string' } } } }]
  const given = await session('A user has 10', 'Ring', { tools })
  await given.r.input(cancel('Alice left'))
  const text = await exportedText([given], 'jsonl', ['user', 'ring', '10', 'alice'])
  const [{ log }] = read(text).sessions

  expect(text).not.toContain('Alice')
  expect(text).toContain('"inputTokens":10')
  await expect(replay(log, replayOptions(testEnvironment()))).rejects.toThrow('This log was masked')
})
