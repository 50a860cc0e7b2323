import type { LogFile } from '../../formats/log-file'
import type { LogEvent } from '../../log/events'
import type { Log } from '../../log/log'
import { totalTokens } from '../../log/request'
import { describeEvent } from '../../trace/describe'
import { sumOf, wholeCost } from '../../trace/spend'
import { answerSince, stepsSince } from '../../trace/steps'
import { Trace } from '../../trace/trace'
import type { Pairing } from '../grid'
import { rerunOutcomeOf } from '../reruns/rerun-outcome'
import { CUT_OFF, callsMade, outcomeOf, type RunOutcome, repliesSince } from '../running/outcome'
import type { AgentRun } from '../running/run-agent'

/** Where a rerun's recording ends. Only the session that it starts from has it. */
export function liveEventIn({ events }: Log): LogEvent | undefined {
  return events.find(({ type }) => type === 'attach/live')
}

/**
 * The session that is a command's own conversation, among side requests such as one for a title.
 * `printed` is the command's standard output.
 */
export function rootOf(sessions: readonly LogFile[], printed: string): LogFile | undefined {
  const rerun = sessions.find(({ log }) => liveEventIn(log))
  if (rerun) return rerun

  const ranked = sessions
    .filter(({ info }) => !info.parent)
    .map((session) => ({ session, signs: signsOfRoot(session.log, printed) }))

  const compare = (a: readonly number[], b: readonly number[]): number =>
    a.map((sign, place) => sign - (b[place] ?? 0)).find(Boolean) ?? 0
  return ranked.sort((a, b) => compare(a.signs, b.signs)).at(-1)?.session
}

/** The weightiest comes first. A failure counts, so that a side request never answers for an agent that got no reply. */
function signsOfRoot(log: Log, printed: string): number[] {
  const trace = new Trace(log)
  const answer = answerSince(trace, 0).trim()
  const endsLine = `${printed.replace(/[ \r]+$/gm, '')}\n`.includes(
    `${answer.replace(/[ \r]+$/gm, '')}\n`,
  )

  return [
    answer !== '' && (endsLine || printed.includes(JSON.stringify(answer))),
    toolsOffered(log).length > 0,
    stepsSince(trace, 0).length,
    troubleAtEnd(log, 0).broken !== undefined,
    answer.length,
  ].map(Number)
}

export function toolsOffered({ events }: Log): string[] {
  return events.flatMap(({ type, data }) =>
    type === 'request/header' ? data.tools.map(({ name }) => name) : [],
  )
}

/** The output and the steps are the root session's. Calls, tokens and cost are those of all sessions. */
export function commandOutcomeOf(root: Trace, from: number, others: readonly Log[]): RunOutcome {
  const liveAt = liveEventIn(root.log)?.time ?? -Infinity
  const parts = [
    { trace: root, from },
    ...others.map((log) => ({
      trace: new Trace(log),
      from: log.events.find(({ time }) => time > liveAt)?.seq ?? log.length,
    })),
  ]

  const { output, hasReply, steps } = outcomeOf(root, from)
  // A reply from the recording is logged as free, so all can be added up.
  const sums = parts.map(({ trace }) => sumOf(trace, 0))
  const cost = sums.reduce((total, sum) => total + (wholeCost(sum) ?? Number.NaN), 0)
  const calls = parts
    .flatMap((part) => repliesSince(part.trace, part.from).map((reply) => ({ ...part, reply })))
    .sort((a, b) => a.reply.start.time - b.reply.start.time)
    .flatMap((made) => callsMade(made.reply, made.from))

  return {
    ...{ output, hasReply, steps, calls },
    tokens: sums.reduce((total, sum) => total + totalTokens(sum), 0),
    cost: Number.isNaN(cost) ? undefined : cost,
    ...troubleAtEnd(root.log, from),
  }
}

/**
 * A command's rerun as its assertions see it. As in its recording, only that one session counts.
 * After a `failure`, nothing that the rerun did decides anything.
 */
export function commandRerunOutcomeOf(
  { trace, from, failure }: AgentRun,
  pairing: Pairing,
): ReturnType<typeof rerunOutcomeOf> {
  const { broken, unfinished, rerun, ...outcome } = rerunOutcomeOf(trace, from, pairing)
  const isDecided = rerun.isDecided && !failure

  return { ...outcome, ...troubleAtEnd(trace.log, from), rerun: { ...rerun, isDecided } }
}

/** The agent has its own ways to recover, and may well end on a call. So only its last request counts. */
function troubleAtEnd(log: Log, from: number): Pick<RunOutcome, 'broken' | 'unfinished'> {
  const last = log
    .eventsIn(from, Infinity)
    .findLast(({ type }) => type === 'request/error' || type === 'assistant/message')

  if (last?.type === 'request/error')
    return { [last.data.error.kind === 'bad-reply' ? 'unfinished' : 'broken']: describeEvent(last) }
  return last?.type === 'assistant/message' && last.data.finish === 'length'
    ? { unfinished: CUT_OFF }
    : {}
}
