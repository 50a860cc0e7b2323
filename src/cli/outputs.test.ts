import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, linkSync, openSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { expect, test } from 'vitest'
import { agentFile, BIN, folder, logged, model, out, stepwell } from '../testing/cli'
import { refuse, say } from '../testing/server'

function file(name, content) {
  const path = join(folder, name)
  writeFileSync(path, content)
  return path
}

const experiment = (more) =>
  file('outputs.json', JSON.stringify({ prompt: 'Hi', repeats: 1, concurrency: 1, ...more }))

test('a run goes on when its reader has left, and exits as the work went', async () => {
  const { flags } = await model((response, _, nth) =>
    nth < 3 ? say(response, 'Fine') : refuse(response, 400, {}),
  )
  const child = spawn('node', [
    BIN,
    'run',
    ...flags,
    ...['a', 'b', 'c'].flatMap((p) => ['--prompt', p]),
  ])
  child.stdout.destroy()
  const [said, [code]] = await Promise.all([text(child.stderr), once(child, 'exit')])

  expect([code, logged('turn/end').length]).toEqual([1, 3])
  expect(said).not.toContain('EPIPE')
})

test('convert ends quietly when its reader has left', async () => {
  const child = spawn('node', [
    BIN,
    'convert',
    'src/formats/version-1/replan.jsonl',
    '--to',
    'jsonl',
  ])
  child.stdout.destroy()

  expect(await Promise.all([text(child.stderr), once(child, 'exit')])).toEqual(['', [0, null]])
})

test.skipIf(!existsSync('/dev/full'))(
  'standard output that cannot be written is a failure, told once',
  () => {
    const args = [BIN, 'convert', 'src/formats/version-1/replan.jsonl', '--to', 'jsonl']
    const { status, stderr } = spawnSync('node', args, {
      stdio: [null, openSync('/dev/full', 'w'), 'pipe'],
    })

    expect([status, String(stderr)]).toEqual([
      1,
      expect.stringMatching(/^stepwell: Could not write to standard output: ENOSPC.*\n$/),
    ])
  },
)

test('two outputs cannot be one file', async () => {
  const { code, stderr } = await stepwell('eval', experiment(), '--out', out, '--csv', out)
  expect([code, stderr]).toEqual([2, expect.stringContaining('would overwrite the file of --out')])
})

test.each([symlinkSync, linkSync])(
  'an output cannot reach an input through a link: %#',
  async (link) => {
    for (const [command, input, ...flags] of [
      ['run', agentFile('{}'), '--prompt', 'Hi'],
      ['eval', experiment()],
    ]) {
      const [before, alias] = [readFileSync(input, 'utf8'), join(folder, crypto.randomUUID())]
      link(input, alias)
      const { code, stderr } = await stepwell(command, input, ...flags, '--out', alias)

      expect([code, readFileSync(input, 'utf8')]).toEqual([2, before])
      expect(stderr).toContain('would overwrite the input')
    }
  },
)

test('a closed terminal keeps the runs that had finished', async () => {
  const { flags } = await model((response, _, nth) =>
    nth < 3 ? say(response, 'Fine') : child.kill('SIGHUP'),
  )
  const child = spawn('node', [BIN, 'eval', experiment({ repeats: 5 }), ...flags])

  expect(await once(child, 'exit')).toEqual([1, null])
  expect(JSON.parse(readFileSync(out, 'utf8')).runs).toHaveLength(2)
})

test.skipIf(!existsSync('/dev/full'))(
  'a failed write is named, and the other outputs are written',
  async () => {
    const csv = join(folder, 'kept.csv')
    const results = [
      await stepwell('run', '--prompt', 'Hi', '--out', '/dev/full'),
      await stepwell('eval', experiment(), '--out', '/dev/full', '--csv', csv),
    ]

    for (const { code, stderr } of results) {
      expect([code, stderr]).toEqual([
        1,
        expect.stringContaining('Could not write /dev/full: ENOSPC'),
      ])
      expect(stderr).not.toContain('    at ')
    }
    expect(readFileSync(csv, 'utf8').trim().split('\n')).toHaveLength(2)
  },
)

test.each([
  ['Windows-1252', (text) => Buffer.from(text, 'latin1')],
  ['UTF-16', (text) => Buffer.from(`\uFEFF${text}`, 'utf16le')],
  ['unmarked UTF-16', (text) => Buffer.from(text.replace(/[^\n -~]/g, 'e'), 'utf16le')],
])('a file in %s is refused with the cause', async (_, encode) => {
  const saved = (name, content) => file(name, encode(content))
  const log = readFileSync('src/formats/version-1/replan.jsonl', 'utf8').replace('invoice', 'café')
  saved('cases.csv', 'word\ncafé')

  for (const args of [
    ['run', saved('agent.json', '{"system": "café"}'), '--prompt', 'Hi'],
    ['replay', saved('log.jsonl', log)],
    ['convert', saved('log.jsonl', log), '--to', 'markdown'],
    ['convert', saved('chat.json', '[{"role": "user", "content": "café"}]'), '--to', 'markdown'],
    ['eval', experiment({ prompt: '{{word}}', cases: 'cases.csv' })],
  ]) {
    const { code, stderr } = await stepwell(...args)
    expect([code, stderr]).toEqual([2, expect.stringContaining('is not UTF-8 text')])
  }
})

test('a log that a crash cut inside a character still opens', async () => {
  const log = readFileSync('src/formats/version-1/replan.jsonl')
  const cut = file('cut.jsonl', Buffer.concat([log, Buffer.from('{"text":"€').subarray(0, -1)]))

  for (const args of [
    ['replay', cut],
    ['convert', cut, '--to', 'markdown'],
  ])
    expect((await stepwell(...args)).stderr).toMatch(/^Line \d+, the last, is cut short/)
})
