import { expect, test } from 'vitest'
import { failure, success } from '../../agent/tool'
import { jsonl, read } from '../../testing/importing'
import { calls, hook, rig, tool } from '../../testing/rig'
import { Trace } from '../trace'
import { filesChanged } from '.'
import { fileChanges } from './changes'

const edit = (path) => ['Edit', { path, old_string: 'x', new_string: 'y' }]

async function traceOf(options) {
  const r = rig(options)
  await r.send()
  return new Trace(r.agent.log)
}

test('each path is listed once, sorted, from when its call has run', async () => {
  const main = [calls(edit('b')), calls(edit('a'), edit('b'))]
  const trace = await traceOf({ main, tools: [tool('Edit')] })
  const [first] = trace.spans.filter(({ kind }) => kind === 'call')

  expect(filesChanged(trace, first.seq + 1)).toEqual([])
  expect(filesChanged(trace, first.end.seq + 1)).toEqual(['b'])
  expect(filesChanged(trace, Infinity)).toEqual(['a', 'b'])
})

test.each([
  [failure('No match'), []],
  [success('apply_patch verification failed: no such lines'), []],
  [success('Exit code: 1\nWall time: 0 seconds'), []],
  [success('Chunk ID: 1\nWall time: 0 seconds\nProcess exited with code 2'), []],
  [success('{"output": "No", "metadata": {"exit_code": 1}}'), []],
  [success('OBSERVATION:\nNo replacement was performed'), []],
  [success('Exit code: 1\nOutput:\nSuccess. Updated the following files:\nM a'), ['a']],
  [success('Updated. It now reads:\nerror = 1'), ['a']],
])('a call that failed changed nothing: %j', async (output, paths) => {
  const tools = [tool('Edit', { run: () => output })]
  expect(filesChanged(await traceOf({ main: [calls(edit('a'))], tools }), Infinity)).toEqual(paths)
})

test('a denied call changed nothing', async () => {
  const plugins = [hook('tools/pre-execute', () => ({ kind: 'deny', reason: 'No' }))]
  const trace = await traceOf({ main: [calls(edit('a'))], tools: [tool('Edit')], plugins })

  expect(filesChanged(trace, Infinity)).toEqual([])
})

test('a write to the workspace is compared with what the file held', async () => {
  const writes = ['a', 'b'].map((path) => ({ path, text: 'new' }))
  const tools = [tool('t', { run: () => ({ ...success('Done'), writes }) })]
  const trace = await traceOf({ file: { files: { a: 'old' } }, main: [calls(['t'])], tools })

  expect(fileChanges(trace).inOrder[0].edits).toEqual([
    { kind: 'write', path: 'a', hunks: [{ before: 'old', after: 'new' }] },
    { kind: 'create', path: 'b', hunks: [{ before: '', after: 'new' }] },
  ])
})

test('a call with no result counts only in a Cursor transcript, which never has results', () => {
  const [name, input] = edit('a')
  const content = [{ type: 'tool_use', id: '1', name, input }]
  const changedIn = (records) => {
    const [{ log }] = read(jsonl(records)).sessions
    return filesChanged(new Trace(log), Infinity)
  }

  expect(changedIn([{ role: 'assistant', message: { content } }])).toEqual(['a'])
  expect(changedIn([{ messages: [{ role: 'assistant', content }] }])).toEqual([])
})
