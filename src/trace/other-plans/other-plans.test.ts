import { expect, test } from 'vitest'
import { traceOfCalls } from '../../testing/calling'
import { Trace } from '../trace'
import { hasPlan, otherPlanAt } from '.'

const todos = (states, more) => ({
  name: 'TodoWrite',
  input: { todos: Object.entries(states).map(([content, status]) => ({ content, status })) },
  ...more,
})

const create = (id, subject) => ({
  name: 'TaskCreate',
  input: { subject, description: `All about ${subject}` },
  result: `Task #${id} created successfully: ${subject}`,
})

const update = (taskId, fields, result = `Updated task #${taskId} status`) => ({
  name: 'TaskUpdate',
  input: { taskId, ...fields },
  result,
})

const tasksAt = (trace, at = Infinity) => otherPlanAt(trace, at)?.tasks
const linesAt = (trace, at) =>
  tasksAt(trace, at)?.map(({ id, text = id, state }) => `${text}: ${state}`)
const startOf = (trace, step) => trace.steps[step - 1].seq

test.each([
  ['TodoWrite', { todos: [{ content: 'Fix', status: 'in_progress', activeForm: 'Fixing' }] }],
  ['update_plan', { plan: [{ step: 'Fix', status: 'in_progress' }] }],
  ['write_todos', { todos: [{ description: 'Fix', status: 'in_progress' }] }],
  ['write_todos', { todos: [{ content: 'Fix', status: 'in_progress' }] }],
  ['todowrite', { todos: [{ id: '1', content: 'Fix', status: 'in_progress', priority: 'high' }] }],
  ['todo_write', { todos: [{ content: 'Fix', status: 'in_progress' }] }],
  ['task_tracker', { command: 'plan', task_list: [{ title: 'Fix', status: 'in_progress' }] }],
])('a call of %s is a plan', (name, input) => {
  const trace = traceOfCalls([{ name, input }])

  expect(hasPlan(trace)).toBe(true)
  expect(linesAt(trace)).toEqual(['Fix: in progress'])
})

test('a tool that only shares its name with a plan tool makes no plan', () => {
  const trace = traceOfCalls([
    { name: 'update_plan', input: { plan: 'premium' } },
    { name: 'update_plan', input: { plan: [{ price: 3 }] } },
    { name: 'TaskCreate', input: { subject: 'Call back' }, result: '{"ok":true}' },
    { name: 'task_tracker', input: { command: 'view', task_list: [] } },
    { kind: 'hand-off', to: 'Billing' },
  ])
  expect(hasPlan(trace)).toBe(false)
})

test('a list that was emptied is no plan, though the cursor can still go back to it', () => {
  const trace = traceOfCalls([todos({ Read: 'pending' }), todos({})])

  expect(hasPlan(trace)).toBe(false)
  expect(linesAt(trace, startOf(trace, 2))).toEqual(['Read: pending'])
})

test('a list is as it stood at the cursor, whichever way the cursor moves', () => {
  const trace = traceOfCalls([
    todos({ Read: 'in_progress', Fix: 'pending' }),
    { name: 'Read' },
    todos({ Read: 'completed', Test: 'in_progress' }),
  ])

  expect(linesAt(trace)).toEqual(['Read: done', 'Test: in progress'])
  expect(linesAt(trace, startOf(trace, 3))).toEqual(['Read: in progress', 'Fix: pending'])
  expect(linesAt(trace, startOf(trace, 1))).toBeUndefined()
  expect(linesAt(trace, startOf(trace, 4))).toEqual(['Read: done', 'Test: in progress'])
})

test('a task keeps each stretch of steps in which it was in progress', () => {
  const trace = traceOfCalls(
    ['pending', 'in_progress', 'in_progress', 'pending', 'in_progress'].map((Fix) =>
      todos({ Fix }),
    ),
  )
  const stretches = tasksAt(trace)[0].work.map(({ from, to }) => [from.step, to?.step])

  expect(stretches).toEqual([
    [2, 4],
    [5, undefined],
  ])
})

test('two items with the same text stay two', () => {
  const plan = ['completed', 'pending'].map((status) => ({ step: 'Test', status }))
  const trace = traceOfCalls([{ name: 'update_plan', input: { plan } }])

  expect(linesAt(trace)).toEqual(['Test: done', 'Test: pending'])
})

test('a call that failed changes nothing, whether or not its result is flagged', () => {
  const listed = traceOfCalls([
    todos({ Fix: 'pending' }),
    todos({ Fix: 'completed' }, { isError: true }),
    todos({ Fix: 'completed' }, { result: 'failed to parse function arguments: unknown field' }),
    todos({ Fix: 'completed' }, { result: '{"error":"Only one task can be in progress"}' }),
  ])
  const numbered = traceOfCalls([
    create(1, 'Fix'),
    update('9', { status: 'completed' }, 'Task not found'),
  ])

  expect(linesAt(listed)).toEqual(['Fix: pending'])
  expect(linesAt(numbered)).toEqual(['Fix: pending'])
})

test('tasks take their ids from results, wait for each other, and can be deleted', () => {
  const trace = traceOfCalls([
    [create(7, 'Read'), create(8, 'Fix'), create(9, 'Test')],
    update('9', { addBlockedBy: ['8'], subject: 'Test all' }),
    update('7', { addBlocks: ['8', '9', '44'], status: 'in_progress' }),
    update('8', { status: 'deleted' }),
  ])
  const needsAt = (at) => tasksAt(trace, at).map(({ id, needs }) => [id, ...needs].join(' '))

  expect(needsAt(startOf(trace, 4))).toEqual(['7', '8 7', '9 8 7'])
  expect(needsAt()).toEqual(['7', '9 7'])
  expect(linesAt(trace)).toEqual(['Read: in progress', 'Test all: pending'])
})

test('a listing tells what others did to the tasks, and names those made before the log began', () => {
  const trace = traceOfCalls([
    create(2, 'Fix'),
    update('1', { status: 'in_progress' }),
    {
      name: 'TaskList',
      result: '#1 [in_progress] Read [blocked by #2]\n#2 [completed] Fix (helper)',
    },
  ])

  expect(linesAt(trace, startOf(trace, 3))).toEqual(['Fix: pending', '1: in progress'])
  expect(linesAt(trace)).toEqual(['Fix: done', 'Read: in progress'])
})

test("Gemini CLI's tracker is a task list", () => {
  const trace = traceOfCalls([
    { name: 'tracker_create_task', input: { title: 'Read' }, result: 'Created task a1b2c3: Read' },
    { name: 'tracker_create_task', input: { title: 'Fix' }, result: 'Created task d4e5f6: Fix' },
    { name: 'tracker_add_dependency', result: 'Linked d4e5f6 -> a1b2c3.' },
    {
      name: 'tracker_update_task',
      input: { id: 'a1b2c3', status: 'closed' },
      result: 'Updated task a1b2c3. Status: closed',
    },
  ])

  expect(linesAt(trace)).toEqual(['Read: done', 'Fix: pending'])
  expect(tasksAt(trace)[1].needs).toEqual(['a1b2c3'])
})

test('a live log is read as it grows, and the plan is a new object only when it changes', () => {
  const whole = traceOfCalls([
    todos({ Fix: 'pending' }),
    { name: 'Read' },
    todos({ Fix: 'completed' }),
  ])
  const live = new Trace()
  const plans = new Set()

  for (const entry of whole.log.entries()) {
    live.log.add(entry)
    live.update()
    plans.add(otherPlanAt(live, Infinity))
  }
  expect([...plans].map((plan) => plan?.tasks[0].state)).toEqual([undefined, 'pending', 'done'])
})
