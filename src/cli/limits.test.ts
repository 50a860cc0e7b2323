import { spawnSync } from 'node:child_process'
import { truncateSync } from 'node:fs'
import { zipSync } from 'fflate'
import { expect, test } from 'vitest'
import { agentFile, BIN } from '../testing/cli'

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
