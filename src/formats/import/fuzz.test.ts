import fc from 'fast-check'
import { zipSync } from 'fflate'
import { expect, test } from 'vitest'
import { History } from '../../debugger/history'
import { jsonl, read, SAMPLES } from '../../testing/foreign-logs'
import { FUZZING, mutated, spliced } from '../../testing/mutations'
import { calls, dag, node, rig, tool } from '../../testing/rig'
import { exportedText } from '../../testing/streams'
import { EXPORT_NAMES } from '../export/names'
import { FileError } from '../file-error'
import { writeLog } from '../log-file'

const r = rig({
  file: { strategy: 'plan' },
  decompose: [dag(node('a'), node('b', 'a'))],
  main: [calls(['t'])],
  tools: [tool('t')],
})
await r.send()
const OURS = writeLog({ id: 'a' }, r.agent.log)
  .join('')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line))

/** What comes in must also fold, export, and open again once it is stored. */
async function opensOrSaysWhy(content) {
  let sessions
  try {
    ;({ sessions } = read(content))
  } catch (error) {
    if (error instanceof FileError) return
    throw error
  }

  for (const { log } of sessions) {
    const history = new History(() => {})
    for (const event of log.events) history.add(event)
  }
  for (const format of EXPORT_NAMES) await exportedText(sessions, format)
  expect(read(await exportedText(sessions, 'jsonl')).sessions).toHaveLength(sessions.length)
}

test.each(Object.entries({ ...SAMPLES, Stepwell: { records: OURS } }))(
  'a damaged file of %s opens or says why not',
  async (_, { records }) => {
    const bytes = Buffer.from(jsonl(records))
    const files = fc.oneof(
      { weight: 6, arbitrary: mutated(records).map(jsonl) },
      spliced(bytes),
      spliced(zipSync({ 'a.jsonl': bytes }, { mtime: 1e12 })),
    )

    await fc.assert(fc.asyncProperty(files, opensOrSaysWhy), FUZZING)
  },
  600_000,
)
