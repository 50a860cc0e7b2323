import { expect, test } from 'vitest'
import { assistant, call, readFiles, result, sidechain, user } from '../../testing/claude-code-log'
import { Trace } from '../trace'
import { editsByFile } from './by-file'
import { lineCounts } from './line-counts'

const edit = (uuid, parent, new_string) => [
  call(uuid, parent, uuid, {
    name: 'Edit',
    input: { file_path: 'a', old_string: 'x', new_string },
  }),
  result(`${uuid} done`, uuid, uuid),
]

test("a sub-agent's edits stand among its parent's by time, and only up to the cursor", () => {
  const start = [
    user('Go', null),
    call('task', 'Go', 't', { name: 'Task', input: { prompt: 'Help' } }),
  ]
  const help = sidechain('a', [user('Help', null), ...edit('first', 'Help', 'y\nz')])
  const rest = [
    result('r', 'task', 't'),
    ...edit('second', 'r', ''),
    assistant('Done', 'second done'),
  ]
  const { sessions } = readFiles({
    's.jsonl': [...start, ...rest],
    's/subagents/agent-a.jsonl': help,
  })

  const [trace, inner] = sessions.map(({ log }) => new Trace(log))
  const subAgents = [{ id: 'sub', name: 'Help', callId: 't', trace: inner, subAgents: [] }]
  const madeBefore = (at) => editsByFile({ id: 'root', trace, subAgents, at })[0]?.[1] ?? []
  const task = trace.steps[0].request.calls[0]

  expect(madeBefore(task.seq + 1)).toEqual([])
  expect(madeBefore(task.end.seq + 1)).toHaveLength(1)
  expect(madeBefore(Infinity).map(({ session }) => session.id)).toEqual(['sub', 'root'])
  expect(lineCounts(madeBefore(Infinity).map(({ edit }) => edit))).toEqual({ added: 2, removed: 2 })
})
