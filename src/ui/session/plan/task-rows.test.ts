import { expect, test } from 'vitest'
import { traceOfCalls } from '../../../testing/calling'
import { otherPlanAt } from '../../../trace/other-plans'
import { taskRows } from './task-rows'

const FAILS = { name: 'Bash', isError: true }

const create = (id, subject) => ({
  name: 'TaskCreate',
  input: { subject, description: subject },
  result: `Task #${id} created successfully`,
})

const update = (id, input) => ({ name: 'TaskUpdate', input, result: `Updated task #${id}` })

const trace = traceOfCalls([
  [create(1, 'Fix'), create(2, 'Test'), update(2, { addBlockedBy: ['1'] })],
  FAILS,
  update(1, { status: 'in_progress' }),
  FAILS,
  FAILS,
  update(1, { status: 'completed' }),
  FAILS,
])

const rowsAt = (at) => taskRows(otherPlanAt(trace, at), trace, at)

test('a finished task has its steps, and the errors that fell in them', () => {
  expect(rowsAt(Infinity)).toMatchObject([
    { name: '#1 Fix', facts: 'done · steps 3 to 6', failures: 2, start: { step: 3 } },
    { name: '#2 Test', facts: 'pending', failures: 0, detail: '', start: { step: 1 } },
  ])
})

test('at an earlier cursor, a task has the errors so far, and holds up the one that needs it', () => {
  expect(rowsAt(trace.steps[4].seq)).toMatchObject([
    { facts: 'in progress · since step 3', failures: 1 },
    { icon: 'waiting', detail: 'Waits for #1' },
  ])
})
