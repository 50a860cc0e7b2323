import fc from 'fast-check'
import { expect, test } from 'vitest'
import { investigationOf } from '../../cause/investigation'
import { runOnce, runOptions } from '../../testing/investigation'
import {
  assertionsArbitrary,
  modelOf,
  recordSession,
  sessionArbitrary,
} from '../../testing/random-session'
import { answeredRequest } from '../../trace/steps'
import { Trace } from '../../trace/trace'
import { grade } from '../grading/grade'
import { outcomeOf } from '../running/outcome'

const numRuns = Number(process.env.PROPERTY_RUNS ?? 40)
const seed = Number(process.env.PROPERTY_SEED ?? 4747)

function law(title, arbitraries, check) {
  const property = fc.asyncProperty(...arbitraries, check)
  test(title, { timeout: 60_000 + numRuns * 1000 }, () =>
    fc.assert(property, { numRuns, seed, endOnFailure: true }),
  )
}

/** The experiment that reruns a random session from one of its steps. */
async function rerunsOf(session, pick) {
  const log = await recordSession(session)
  const answered = new Trace(log).steps.filter((step) => answeredRequest(step))
  fc.pre(answered.length > 0)

  const experiment = investigationOf({ info: { id: 'session' }, log }, {}, [])
  return { ...experiment, fromStep: answered[pick % answered.length].step }
}

function requestsIn(log) {
  return log.events.flatMap(({ type, data }) => (type === 'request/start' ? data : []))
}

law(
  'with a model that answers as it did, a rerun sends the requests that the recording sent',
  [sessionArbitrary({ hasEdits: false }), fc.nat()],
  async (session, pick) => {
    const experiment = await rerunsOf(session, pick)
    const { log } = await runOnce(experiment, runOptions(modelOf(session.seed)))
    const last = new Trace(experiment.start.log).steps.findLast((step) => answeredRequest(step))
    const recorded = requestsIn({ events: experiment.start.log.eventsIn(0, last.request.seq + 1) })

    expect(requestsIn(log).slice(0, recorded.length)).toEqual(recorded)
  },
)

law(
  'a rerun that ends early has the verdict that it would have had at its end',
  [sessionArbitrary({ hasEdits: true }), fc.nat(), assertionsArbitrary],
  async (session, pick, assert) => {
    const experiment = await rerunsOf(session, pick)
    const otherModel = modelOf(session.seed + 1)
    const early = await runOnce({ ...experiment, assert }, runOptions(otherModel))
    fc.pre(early.result.endedEarly)

    // With no assertion nothing is ever decided. That whole run is then graded as any other is.
    const options = runOptions(otherModel)
    const trace = new Trace((await runOnce(experiment, options)).log)
    const { status } = await grade({
      ...{ ...outcomeOf(trace, 0), hasReply: true, broken: undefined, unfinished: undefined },
      ...{ trace, from: 0, pairing: early.pairing, shared: options },
    })

    expect(early.result.status).toBe(status)
  },
)

law(
  'a rerun that ended early goes on under other assertions as if it had never stopped',
  [sessionArbitrary({ hasEdits: true }), fc.nat(), assertionsArbitrary],
  async (session, pick, assert) => {
    const experiment = await rerunsOf(session, pick)
    const otherModel = modelOf(session.seed + 1)
    const options = runOptions(otherModel)
    fc.pre((await runOnce({ ...experiment, assert }, options)).result.endedEarly)

    const resumed = await runOnce(experiment, options)
    const whole = await runOnce(experiment, runOptions(otherModel))

    expect(requestsIn(resumed.log)).toEqual(requestsIn(whole.log))
  },
)
