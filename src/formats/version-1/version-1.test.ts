import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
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
])(
  'the version 1 log %s opens whole, and its requests are still reproduced',
  async (name, requests) => {
    const { info, log } = readLogFile(read(name))

    expect(writeHeader(info) + log.entries().map(writeEntry).join('')).toBe(read(name))
    expect(await replay(log, options)).toEqual({ requests })
  },
)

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
