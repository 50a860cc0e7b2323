import { fieldsOf, tryJson } from '../../lib/json'
import { memoize } from '../../lib/memoize'
import type { LogEvent } from '../../log/events'
import { countBefore } from '../../log/log'
import { textOf } from '../../log/message'
import { strategyOf } from '../../plugins/plan/settings'
import { planOf } from '../../plugins/plan/state'
import { argumentsUsed } from '../calls'
import type { CallSpan } from '../span'
import type { Trace } from '../trace'
import { PLAN_TOOLS } from './plan-tools'
import { type ListChange, type Task, TaskList } from './task-list'

/** The list that another agent keeps with its tools. The same object stands until the list changes. */
export interface OtherPlan {
  readonly tasks: readonly Task[]
  readonly hasIds: boolean
  readonly explanation: string | undefined
}

interface Revision {
  /** The seq of the call's result. */
  readonly seq: number
  readonly call: CallSpan
  readonly change: ListChange
}

/** Parses each call once, and folds on from the last list that was asked for. */
class PlanReader {
  readonly #revisions: Revision[] = []
  #linesRead = 0
  /** The list at the end of the log, wherever the cursor is. */
  readonly #latest = new TaskList()
  #list = new TaskList()
  #applied = 0
  #plan: OtherPlan | undefined

  constructor(private readonly trace: Trace) {}

  get revisions(): readonly Revision[] {
    const { lines } = this.trace

    for (; this.#linesRead < lines.length; this.#linesRead++) {
      const event = lines[this.#linesRead]?.event
      if (event?.type === 'tool/result') this.#read(event)
    }
    return this.#revisions
  }

  get hasTasks(): boolean {
    return this.revisions.length > 0 && !this.#latest.isEmpty
  }

  planAt(at: number): OtherPlan | undefined {
    const wanted = countBefore(this.revisions, at)
    if (wanted === 0) return undefined
    if (wanted === this.#applied) return this.#plan

    if (wanted < this.#applied) {
      this.#list = new TaskList()
      this.#applied = 0
    }
    for (const { change, call } of this.#revisions.slice(this.#applied, wanted))
      this.#list.apply(change, call)

    const { tasks, hasIds, explanation } = this.#list
    this.#applied = wanted
    this.#plan = { tasks, hasIds, explanation }
    return this.#plan
  }

  #read({ seq, data }: LogEvent<'tool/result'>): void {
    const call = this.trace.ownerOf(seq)
    if (call?.kind !== 'call' || data.isError) return

    const read = PLAN_TOOLS.get(call.start.data.name)
    const change = read?.(fieldsOf(tryJson(argumentsUsed(call, seq))), textOf(data.content))
    if (!change) return

    this.#revisions.push({ seq, call, change })
    this.#latest.apply(change, call)
  }
}

const readerOf = memoize((trace: Trace) => new PlanReader(trace))

/**
 * Whether the agent plans as ours does, or has tasks on a list of its own as the log ends.
 * Hand-offs and sub-agents alone are no plan: they say less of a run than its overview does.
 */
export function hasPlan(trace: Trace): boolean {
  const { head } = trace
  return strategyOf(head) === 'plan' || planOf(head) !== undefined || readerOf(trace).hasTasks
}

/** The call with which another agent began its list. */
export function firstListed(trace: Trace): CallSpan | undefined {
  return readerOf(trace).revisions[0]?.call
}

/** Another agent's list as it stood at the cursor `at`. */
export function otherPlanAt(trace: Trace, at: number): OtherPlan | undefined {
  return readerOf(trace).planAt(at)
}
