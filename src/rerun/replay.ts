import { fold } from '../agent/fold'
import { bodyText } from '../agent/provider'
import { buildRequest } from '../agent/request'
import { whyNoReplay } from '../debugger/imported'
import { recordingSlice, unusedCalls } from '../debugger/recording'
import { parseJson, stringifyJson } from '../lib/json'
import type { Config, Draft, LogEvent } from '../log/events'
import { Log } from '../log/log'
import type { Model } from '../log/request'
import { recordedCalls } from '../trace/calls'
import { Trace } from '../trace/trace'
import { forkLog } from './fork'
import { type Difference, Player, type PlayOptions } from './player'
import { CHANGED_AGENT, SAME_AGENT, shapeOf } from './rules'
import { Tape } from './tape'

export type ReplayOptions = PlayOptions

export interface ReplayResult {
  /** How many requests were reproduced. */
  readonly requests: number
  readonly difference?: {
    /** Of the recorded event that was not reproduced. */
    readonly seq: number
    readonly type: string
    /** The two sides, laid out for a diff. */
    readonly recorded: string
    readonly replayed: string
  }
}

/** Checks that the loop, given the recorded input, replies and outputs, logs the same events. */
export async function replay(recorded: Log, options: ReplayOptions): Promise<ReplayResult> {
  assertReplayable(recorded)
  const player = new Player(new Tape(recorded), SAME_AGENT, options)

  return resultOf(await player.play(), recorded, player.agent.log, options)
}

/**
 * Runs a changed agent against a recording. The log returned has all that could be reused, and is
 * paused before the first request that differs.
 */
export async function replayChanged(
  recorded: Log,
  agent: Config,
  options: ReplayOptions,
): Promise<ReplayResult & { readonly log: Log }> {
  assertReplayable(recorded)
  const player = new Player(new Tape(recorded), CHANGED_AGENT, options)
  const difference = await player.play({
    type: 'session/config',
    data: { changes: withRecordedQuirks(agent, recorded) },
  })

  const played = player.agent.log
  const result = resultOf(difference, recorded, played, options)
  const log = new Log(played.entries(0, difference?.stop))
  const leaving = leavingEvent(recorded, difference, result, options)

  if (leaving) log.add({ ...leaving, seq: log.length, time: Date.now(), input: true })
  return { ...result, log: forkLog(log, log.length, Date.now()) }
}

/** What the new session keeps of the recording. If that is a replay too, it passes on what it has not used of its own. */
function leavingEvent(
  recorded: Log,
  difference: Difference | undefined,
  { difference: shown }: ReplayResult,
  options: ReplayOptions,
): Draft | undefined {
  const trace = new Trace(recorded)
  const unused = unusedCalls(trace.head)

  if (!difference || !shown) {
    const { recordedBody } = recordingSlice.of(trace.head)
    const isLeft = recordedBody !== undefined || unused.length > 0
    return isLeft ? { type: 'replay/diverge', data: { recordedBody, calls: unused } } : undefined
  }

  const calls = [...recordedCalls(trace, difference.recorded.seq), ...unused]
  const recordedBody = bodyAt(recorded, difference.recorded, options)
  const isOtherBody = recordedBody && difference.replayed?.type === 'request/start'
  const events = { recorded: shown.recorded, replayed: shown.replayed }

  return { type: 'replay/diverge', data: isOtherBody ? { recordedBody, calls } : { events, calls } }
}

/** A recording that was made with no preset is checked with none, since the user did not add the preset. */
function withRecordedQuirks(agent: Config, recorded: Log): Config {
  const then = fold(recorded.events.slice(0, 1), []).config
  const pinned = (model: Model, old: Model | null | undefined): Model =>
    old && old.baseUrl === model.baseUrl && old.preset === model.preset && !old.quirks
      ? { ...model, quirks: undefined }
      : model

  const { model, sideModel } = agent
  return {
    ...agent,
    model: pinned(model, then.model),
    sideModel: sideModel && pinned(sideModel, then.sideModel),
  }
}

function assertReplayable(log: Log): void {
  const problem = whyNoReplay(log)
  if (problem) throw new Error(problem)
}

function resultOf(
  difference: Difference | undefined,
  recorded: Log,
  played: Log,
  options: ReplayOptions,
): ReplayResult {
  const matched = recorded.eventsIn(0, difference?.recorded.seq ?? recorded.length)
  const requests = matched.filter(({ type }) => type === 'request/start').length
  if (!difference) return { requests }

  const bodies = [
    bodyAt(recorded, difference.recorded, options),
    bodyAt(played, difference.replayed, options),
  ]
  const [before, after] =
    bodies[0] && bodies[1] && bodies[0] !== bodies[1]
      ? bodies.map((body) => stringifyJson(parseJson(body ?? ''), 2))
      : [difference.recorded, difference.replayed].map((event) => event && shapeOf(event))

  const { seq, type } = difference.recorded
  return {
    requests,
    difference: { seq, type, recorded: before ?? '', replayed: after ?? 'Nothing.' },
  }
}

function bodyAt(
  log: Log,
  event: LogEvent | undefined,
  { format }: ReplayOptions,
): string | undefined {
  const request =
    event?.type === 'request/start' && buildRequest(fold(log.eventsIn(0, event.seq), []))
  return request ? bodyText(format(request.config.api), request) : undefined
}
