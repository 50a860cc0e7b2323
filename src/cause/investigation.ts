import { fold } from '../agent/fold'
import { commandOf } from '../experiments/command/command'
import { settingsOf } from '../experiments/overlay'
import { suppliedBy } from '../experiments/supplied'
import { agentIn } from '../formats/agent-file'
import type { Assertion } from '../formats/assertion'
import { type Experiment, experimentSchema } from '../formats/experiment-file'
import { FileError } from '../formats/file-error'
import type { LogFile } from '../formats/log-file'
import { Start } from '../formats/start'
import { count } from '../lib/numbers'
import { Log } from '../log/log'
import { isSimulating } from '../plugins/simulate'
import { foreignEndOf } from '../rerun/fork'
import { answeredRequest, countSteps } from '../trace/steps'
import { Trace } from '../trace/trace'

/**
 * The experiment that finds out why a reply or a call was wrong. Its start is the session up to the end
 * of the turn that has `step`, which by default is the last step with a reply. Its runs are reruns from
 * step 1, and those that are derived from it name other steps.
 */
export function investigationOf(
  { info, log }: LogFile,
  { step: given, callId }: { readonly step?: number; readonly callId?: string },
  assert: readonly Assertion[],
): Experiment {
  const trace = new Trace(log)
  const steps = countSteps(trace, Infinity)
  const step = given ?? trace.steps.findLast((span) => answeredRequest(span))?.step
  if (step === undefined) throw new FileError('The session has no reply to look into.')

  const span = step <= steps ? trace.steps[step - 1] : undefined
  if (!span)
    throw new FileError(`There is no step ${step}. The session has ${count(steps, 'step')}.`)

  const turnEnd = trace.lastBefore(span.seq, 'turn')?.end
  const start = new Start(new Log(log.entries(0, turnEnd ? turnEnd.seq + 1 : log.length)))
  const command = commandOf(log)

  return experimentSchema.parse({
    ...{ start, assert, fromStep: 1 },
    name: info.name,
    marked: { session: info.id, step, callId },
    // Real tools that ran side by side might undo each other's work.
    ...(command
      ? { command, startSession: info.id, concurrency: 1 }
      : { agent: { ...suppliedAfter(start.log, log), ...simulationIn(trace) } }),
  })
}

/** If the user has touched that switch in the session, it holds for reruns from every step as they left it. */
function simulationIn({ log, head }: Trace): Experiment['agent'] {
  const isTouched = log.events.some(
    ({ type, data }) => type === 'session/config' && 'simulate' in data.changes,
  )
  return isTouched ? { simulate: isSimulating(head) } : {}
}

/** The connection, prompt and tools that the user gave an import after the marked turn. */
function suppliedAfter(start: Log, log: Log): Experiment['agent'] {
  const later = log.eventsIn(Math.max(start.length, foreignEndOf(log)), Infinity)
  const supplied = later.map((event) => suppliedBy(event, log))
  const { config } = fold(start.events, [])

  return settingsOf(agentIn(Object.assign({}, config, ...supplied)), agentIn(config))
}
