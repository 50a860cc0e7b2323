import type { CallSpan } from '../span'

export type TaskState = 'pending' | 'in progress' | 'blocked' | 'done' | 'cancelled'

/** What a call says of one task. A field that is absent stays as it was. */
export interface TaskChange {
  readonly id: string
  readonly text?: string
  /** Its line in a listing, which stands in for a text that the log lacks. */
  readonly listedAs?: string
  readonly detail?: string
  readonly state?: TaskState | 'deleted'
  /** The ids of all the tasks that it waits for. */
  readonly needs?: readonly string[]
  /** The ids of further tasks that it waits for, and that wait for it. */
  readonly alsoNeeds?: readonly string[]
  readonly blocks?: readonly string[]
}

export interface ListChange {
  readonly tasks: readonly TaskChange[]
  /** These are all the tasks, in their order, and their ids are made up. */
  readonly isWhole?: boolean
  /** Why the agent changed its plan. */
  readonly explanation?: string
}

/** From the call that set a task in progress to the call that ended that, if one has. */
interface Work {
  readonly from: CallSpan
  readonly to?: CallSpan
}

export interface Task {
  readonly id: string
  /** A log can begin after a task was made, and then only its id may be known. */
  readonly text: string | undefined
  readonly detail: string | undefined
  readonly state: TaskState
  readonly needs: readonly string[]
  readonly work: readonly Work[]
  /** The call that gave it its state. */
  readonly setBy: CallSpan
}

/** Another agent's to-do list, task list or plan, as its calls change it. */
export class TaskList {
  explanation: string | undefined
  /** An agent can have both kinds of list. The one that it changed last is its plan. */
  hasIds = false
  readonly #byId = new Map<string, Task>()
  #whole = new Map<string, Task>()

  /** A task waits only for tasks that are on the list. */
  get tasks(): Task[] {
    const tasks = this.#current

    return [...tasks.values()].map((task) => ({
      ...task,
      needs: task.needs.filter((id) => id !== task.id && tasks.has(id)),
    }))
  }

  get isEmpty(): boolean {
    return this.#current.size === 0
  }

  get #current(): Map<string, Task> {
    return this.hasIds ? this.#byId : this.#whole
  }

  apply({ tasks, isWhole, explanation }: ListChange, call: CallSpan): void {
    this.explanation = explanation
    this.hasIds = !isWhole

    const before = this.#current
    if (isWhole) this.#whole = new Map()

    for (const { state, ...change } of tasks) {
      const { id } = change
      if (state === 'deleted') this.#current.delete(id)
      else this.#current.set(id, moved(changed(before.get(id), change, call), state, call))

      for (const other of change.blocks ?? []) this.#link(other, id, call)
    }
  }

  #link(id: string, needed: string, call: CallSpan): void {
    const task = this.#current.get(id)
    if (task) this.#current.set(id, changed(task, { id, alsoNeeds: [needed] }, call))
  }
}

function changed(task: Task | undefined, change: TaskChange, call: CallSpan): Task {
  const { id, text = task?.text, detail = task?.detail, needs = task?.needs, alsoNeeds } = change

  return {
    state: 'pending',
    work: [],
    setBy: call,
    ...task,
    id,
    text: text ?? change.listedAs,
    detail,
    needs: [...new Set([...(needs ?? []), ...(alsoNeeds ?? [])])],
  }
}

function moved(task: Task, state: TaskState | undefined, call: CallSpan): Task {
  if (state === undefined || state === task.state) return task

  const ended = task.work.map(({ from, to = call }) => ({ from, to }))
  const work = state === 'in progress' ? [...ended, { from: call }] : ended
  return { ...task, state, work, setBy: call }
}
