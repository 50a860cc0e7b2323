import * as z from 'zod'
import type { LogEvent } from '../log/events'
import type { Sandbox } from '../sandbox/sandbox'
import { type Facts, factsAt } from './facts'
import { History, type PastStop } from './history'
import { standardPlugins } from './standard-plugins'
import { stopAt } from './stops'

/** Few enough for their results to fit in the sandbox's memory. */
const STOPS_A_JOB = 200

const verdictsSchema = z.array(z.boolean())

/**
 * For the sandbox: whether `thrown` comes of reaching into what a stop does not have, as
 * `args.city.name` or `JSON.parse(result)` can. That is false, and not an error.
 */
export const IS_ABSENT = `/^cannot read property/.test(thrown?.message) || /at parse \\(native/.test(thrown?.stack)`

/** Whether `condition` holds for each set of facts. With none, this only checks its syntax. */
export async function testCondition(
  sandbox: Sandbox,
  condition: string,
  facts: readonly Facts[],
): Promise<boolean[]> {
  const main = `(all) => all.map(({ ${facts[0] ? Object.keys(facts[0]) : ''} }) => {
    try { return Boolean((${condition}\n)) }
    catch (thrown) {
      if (${IS_ABSENT}) return false
      throw thrown
    }
  })`
  const verdicts: boolean[] = []

  for (let from = 0; from === 0 || from < facts.length; from += STOPS_A_JOB) {
    const { value } = await sandbox.run({ main, input: facts.slice(from, from + STOPS_A_JOB) })
    verdicts.push(...verdictsSchema.parse(value))
  }
  return verdicts
}

interface FactsAt {
  readonly stop: PastStop
  readonly facts: Facts
}

/** The facts at each stop from the seq `from` on, and as the last turn stood when it ended. */
export function factsOfRun(
  events: readonly LogEvent[],
  from = 0,
): { stops: FactsAt[]; end: Facts[] } {
  const stops: FactsAt[] = []
  let end: Facts[] | undefined

  const history = new History((stop, state) => {
    if (stop.seq >= from) stops.push(...factsAt(state, stop).map((facts) => ({ stop, facts })))
  })
  const now = (): Facts[] => factsAt(history.state, { name: 'end' })

  for (const event of events) {
    if (event.type === 'turn/end') end = now()
    history.add(event)
  }

  // A run that is paused has not left its last stop.
  const { state } = history
  const last = stopAt(state, standardPlugins)
  if (last)
    stops.push(
      ...factsAt(state, last).map((facts) => ({ stop: { ...last, seq: Infinity }, facts })),
    )
  return { stops, end: state.turn || !end ? now() : end }
}

/** The past stops at which `condition` held. */
export async function searchStops(
  sandbox: Sandbox,
  condition: string,
  events: readonly LogEvent[],
): Promise<PastStop[]> {
  const past = factsOfRun(events).stops.filter(({ stop }) => stop.seq !== Infinity)
  const verdicts = await testCondition(
    sandbox,
    condition,
    past.map(({ facts }) => facts),
  )

  return [...new Set(past.filter((_, index) => verdicts[index]).map(({ stop }) => stop))]
}
