import { fieldsOf } from '../../lib/json'
import type { ListChange, TaskChange, TaskState } from './task-list'

type Fields = Record<string, unknown>

/** Reads a call from its arguments and its result. A call that changed nothing gives nothing. */
type Reader = (input: Fields, result: string) => ListChange | undefined

const STATES = new Map<unknown, TaskState | 'deleted'>([
  ['pending', 'pending'],
  ['todo', 'pending'],
  ['open', 'pending'],
  ['in_progress', 'in progress'],
  ['blocked', 'blocked'],
  ['completed', 'done'],
  ['done', 'done'],
  ['closed', 'done'],
  ['cancelled', 'cancelled'],
  ['deleted', 'deleted'],
])

/** OpenAI's formats cannot flag a result as an error, so there only its first line tells. */
const REFUSAL = /^\W*(error|failed|aborted|unsupported call)|^.*(not allowed|invalid arguments)/i

const readTodos: Reader = ({ todos }, result) => wholeList(todos, result)

/** The tools with which agents keep a plan, by their names. */
export const PLAN_TOOLS = new Map<string, Reader>([
  // Claude Code
  ['TodoWrite', readTodos],
  ['TaskCreate', created(/^Task #(\S+) created/)],
  ['TaskUpdate', readTaskUpdate],
  ['TaskList', readTaskList],
  // Codex
  ['update_plan', ({ plan, explanation }, result) => wholeList(plan, result, explanation)],
  // Gemini CLI, and LangChain's deep agents
  ['write_todos', readTodos],
  // Gemini CLI
  ['tracker_create_task', created(/Created task (\w+):/)],
  ['tracker_update_task', readTrackerUpdate],
  ['tracker_add_dependency', readTrackerLink],
  // opencode
  ['todowrite', readTodos],
  // DeepSeek Harness
  ['todo_write', readTodos],
  // OpenHands
  [
    'task_tracker',
    ({ command, task_list }, result) =>
      command === 'plan' ? wholeList(task_list, result) : undefined,
  ],
])

/** An item is known from one list to the next by its text, since agents reuse ids or have none. */
function wholeList(items: unknown, result: string, explanation?: unknown): ListChange | undefined {
  if (!Array.isArray(items) || REFUSAL.test(result)) return undefined

  const seen = new Map<string, number>()
  const tasks: TaskChange[] = []

  for (const { content, step, title, description, notes, status } of items.map(fieldsOf)) {
    const text = textIn(content ?? step ?? title ?? description)
    if (text === undefined) return undefined

    const nth = (seen.get(text) ?? 0) + 1
    seen.set(text, nth)
    tasks.push({ id: `${nth} ${text}`, text, detail: textIn(notes), state: STATES.get(status) })
  }
  return { tasks, isWhole: true, explanation: textIn(explanation) }
}

/** A new task gets its id from the tool, which names it in the result. */
function created(idInResult: RegExp): Reader {
  return (input, result) => {
    const id = idInResult.exec(result)?.[1]
    return id ? { tasks: [{ ...taskIn(id, input), state: 'pending' }] } : undefined
  }
}

/** "Task not found" is not flagged as an error. */
function readTaskUpdate(input: Fields, result: string): ListChange | undefined {
  const id = /^Updated task #(\w+)/.exec(result)?.[1]
  if (!id) return undefined

  const links = { alsoNeeds: idsIn(input.addBlockedBy), blocks: idsIn(input.addBlocks) }
  return { tasks: [{ ...taskIn(id, input), ...links }] }
}

/** Sub-agents share the list, and this is where a log learns what they did to it. */
function readTaskList(_: Fields, result: string): ListChange | undefined {
  const tasks = [...result.matchAll(/^#(\w+) \[(\w+)\] (.*)$/gm)].map(
    ([, id = '', status, line = '']) => ({
      id,
      state: STATES.get(status),
      listedAs: line.replace(/ \[blocked by [^[\]]*\]$/, ''),
    }),
  )
  return tasks.length > 0 ? { tasks } : undefined
}

function readTrackerUpdate(input: Fields, result: string): ListChange | undefined {
  const id = /Updated task (\w+)\./.exec(result)?.[1]
  return id ? { tasks: [taskIn(id, input)] } : undefined
}

function readTrackerLink(_: Fields, result: string): ListChange | undefined {
  const [, id, needed] = /Linked (\w+) \S+ (\w+)\./.exec(result) ?? []
  return id && needed ? { tasks: [{ id, alsoNeeds: [needed] }] } : undefined
}

function taskIn(id: string, input: Fields): TaskChange {
  return {
    id,
    text: textIn(input.subject ?? input.title),
    detail: textIn(input.description),
    state: STATES.get(input.status),
    needs: idsIn(input.dependencies),
  }
}

function textIn(value: unknown): string | undefined {
  return typeof value === 'string' && value !== '' ? value : undefined
}

function idsIn(value: unknown): string[] | undefined {
  return Array.isArray(value) ? value.map(String) : undefined
}
