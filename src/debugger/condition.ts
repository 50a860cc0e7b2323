import * as z from 'zod'
import type { LogEvent } from '../log/events'
import type { Sandbox } from '../sandbox/sandbox'
import { FACT_NAMES, type Facts, factsAt } from './facts'
import { History, type PastStop } from './history'

/** Few enough for their results to fit in the sandbox's memory. */
const STOPS_A_JOB = 200

const verdictsSchema = z.array(z.boolean())

/** Whether `condition` holds for each set of facts. With none, this only checks its syntax. */
export async function testCondition(
  sandbox: Sandbox,
  condition: string,
  facts: readonly Facts[],
): Promise<boolean[]> {
  // Reaching into what a stop does not have, as `args.city.name` can, is false, not an error.
  const main = `(all) => all.map(({ ${FACT_NAMES.join(', ')} }) => {
    try { return Boolean((${condition}\n)) }
    catch (thrown) { if (/^cannot read property/.test(thrown?.message)) return false; throw thrown }
  })`
  const { value } = await sandbox.run({ main, input: facts })
  return verdictsSchema.parse(value)
}

/** The past stops at which `condition` held. */
export async function searchStops(
  sandbox: Sandbox,
  condition: string,
  events: readonly LogEvent[],
): Promise<PastStop[]> {
  const cases: { stop: PastStop; facts: Facts }[] = []
  const history = new History((stop, state) => {
    for (const facts of factsAt(state, stop)) cases.push({ stop, facts })
  })
  for (const event of events) history.add(event)

  const found = new Set<PastStop>()
  for (let from = 0; from === 0 || from < cases.length; from += STOPS_A_JOB) {
    const job = cases.slice(from, from + STOPS_A_JOB)
    const verdicts = await testCondition(
      sandbox,
      condition,
      job.map(({ facts }) => facts),
    )
    for (const { stop } of job.filter((_, index) => verdicts[index])) found.add(stop)
  }
  return [...found]
}
