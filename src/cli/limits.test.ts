import { spawnSync } from 'node:child_process'
import { appendFileSync, rmSync, statSync, truncateSync } from 'node:fs'
import { zipSync } from 'fflate'
import { expect, onTestFinished, test } from 'vitest'
import { writeLog } from '../formats/log-file'
import { agentFile, BIN } from '../testing/cli'
import { rig } from '../testing/rig'

const CAP = { heapMb: 600, ms: 60_000 }

/** Five gigabytes of one letter, as a zstd frame of blocks that each repeat a byte 128 Ki times. */
function zstdBomb() {
  const block = (isLast) => [isLast ? 0x03 : 0x02, 0x00, 0x10, 0x61]
  const blocks = Array.from({ length: 40_000 }, (_, n) => block(n === 39_999))
  return agentFile(Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0x00, 0x38, ...blocks.flat()]))
}

function zipBomb() {
  return agentFile(zipSync({ 'log.jsonl': new Uint8Array(401e6) }, { level: 1 }))
}

function hugeFile() {
  const path = agentFile('')
  truncateSync(path, 2e9)
  return path
}

test.each([
  ['a huge file', hugeFile, 'The file is over the limit of 400 MB'],
  ['a zip bomb', zipBomb, 'Unpacked, the file is over the limit of 400 MB'],
  ['a zstd bomb', zstdBomb, 'Unpacked, the file is over the limit of 400 MB'],
  ['deep nesting', () => agentFile('['.repeat(1e6) + ']'.repeat(1e6)), 'limit of 500 levels'],
])('%s is refused under a cap on memory and time', { timeout: 2 * CAP.ms }, (_, make, message) => {
  const args = [`--max-old-space-size=${CAP.heapMb}`, BIN, 'convert', make(), '--to', 'atif']
  const { status, stderr } = spawnSync('node', args, { timeout: CAP.ms, encoding: 'utf8' })

  expect([status, stderr]).toEqual([2, expect.stringContaining(message)])
})

test("Stepwell's own log converts at a size past the limit for other files, in a small heap", {
  timeout: 2 * CAP.ms,
}, async () => {
  const r = rig({ main: ['word'.repeat(1e6)] })
  await r.send()
  const path = agentFile('')
  onTestFinished(() => rmSync(path))
  for (let n = 0; n < 52; n++)
    appendFileSync(path, writeLog({ id: String(n) }, r.agent.log).join(''))

  const args = ['--max-old-space-size=150', BIN, 'convert', path, '--to', 'atif']
  const { status, stdout } = spawnSync('node', args, { timeout: CAP.ms, maxBuffer: 2 ** 28 })

  expect(statSync(path).size).toBeGreaterThan(400e6)
  expect([status, String(stdout.subarray(-5e6)).includes('"session_id":"51"')]).toEqual([0, true])
})
