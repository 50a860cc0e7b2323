import { createHash } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { fold } from '../../agent/fold'
import { bodyText } from '../../agent/provider'
import { buildRequest } from '../../agent/request'
import { replay, replayChanged } from '../../rerun/replay'
import { replayOptions } from '../../runtime/open-agent'
import { testEnvironment } from '../../testing/environment'
import { readAgentFile } from '../agent-file'
import { readLogFile, writeEntry, writeHeader } from '../log-file'

const read = (name) => readFileSync(new URL(name, import.meta.url), 'utf8')
const options = replayOptions(testEnvironment())

test.each([
  ['replan.jsonl', 13],
  ['two-cities.jsonl', 3],
])('the version 1 log %s opens whole, and its requests are still rebuilt', (name, requests) => {
  const { info, log } = readLogFile(read(name))
  const starts = log.events.filter(({ type }) => type === 'request/start')

  expect(writeHeader(info) + log.entries().map(writeEntry).join('')).toBe(read(name))
  expect(starts).toHaveLength(requests)

  for (const { seq, data } of starts) {
    const request = buildRequest(fold(log.eventsIn(0, seq), []))
    const body = bodyText(options.format(request.config.api), request)
    expect(createHash('sha256').update(body).digest('hex')).toBe(data.bodyHash)
  }
})

test('a version 1 log replays, up to a request for a plan, which now has a schema', async () => {
  const replayed = (name) => replay(readLogFile(read(name)).log, options)

  expect(await replayed('two-cities.jsonl')).toEqual({ requests: 3 })
  expect((await replayed('replan.jsonl')).difference.type).toBe('request/open')
})

test('a version 1 agent file still passes against its log', async () => {
  const { log } = readLogFile(read('two-cities.jsonl'))
  const { requests, difference } = await replayChanged(
    log,
    readAgentFile(read('agent.json')),
    options,
  )

  expect([requests, difference]).toEqual([3, undefined])
})

test('a version 1 agent file keeps every setting', () => {
  const text = read('agent.json')
  const { version, ...settings } = JSON.parse(text)

  expect(readAgentFile(text)).toMatchObject(settings)
})
