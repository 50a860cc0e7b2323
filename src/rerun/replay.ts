import { fold } from '../agent/fold'
import { bodyText } from '../agent/provider'
import { buildRequest } from '../agent/request'
import { whyNoReplay } from '../debugger/imported'
import { canonicalJson, sameJson } from '../lib/json'
import type { Config, Draft, LogEvent } from '../log/events'
import { Log } from '../log/log'
import type { Model } from '../log/request'
import { recordedCalls } from '../trace/calls'
import { Trace } from '../trace/trace'
import { forkLog } from './fork'
import { type Difference, Player, type PlayOptions } from './player'
import { Tape } from './tape'

export type ReplayOptions = Omit<PlayOptions, 'agrees'>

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
  const tape = new Tape(recorded, isInputOfRun)
  const player = new Player(tape, { ...options, agrees: isSameEvent })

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
  const tape = new Tape(recorded, (input) => isInputOfRun(input) && input.type !== 'session/config')
  const player = new Player(tape, { ...options, agrees: sendsTheSame })
  const difference = await player.play({
    type: 'session/config',
    data: { changes: withRecordedQuirks(agent, recorded) },
  })

  const played = player.agent.log
  const result = resultOf(difference, recorded, played, options)
  if (!difference) return { ...result, log: forkLog(played, played.length, Date.now()) }

  const { seq } = difference.recorded
  const data = {
    recordedBody: bodyAt(recorded, difference.recorded, options),
    calls: recordedCalls(new Trace(recorded), seq),
  }
  const diverge: Draft = { type: 'replay/diverge', data }

  const log = new Log(played.entries(0, difference.stop))
  log.add({ ...diverge, seq: log.length, time: Date.now(), input: true })
  return { ...result, log: forkLog(log, log.length, Date.now()) }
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

function isInputOfRun({ type }: LogEvent): boolean {
  return !type.startsWith('debug/')
}

/** An event without what depends on its place in a log. */
function shapeOf({ type, data }: LogEvent): string {
  const chunks = 'sourceEventSeqs' in data ? { sourceEventSeqs: data.sourceEventSeqs?.length } : {}
  return canonicalJson({ type, data: { ...data, ...chunks } }, 2) ?? ''
}

function isSameEvent(a: LogEvent, b: LogEvent): boolean {
  return (a.type === b.type && sameJson(a.data, b.data)) || shapeOf(a) === shapeOf(b)
}

function sendsTheSame(recorded: LogEvent, replayed: LogEvent): boolean {
  if (recorded.type === 'request/start') return isSameEvent(recorded, replayed)
  return recorded.type === replayed.type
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
      ? bodies.map((body) => JSON.stringify(JSON.parse(body ?? ''), null, 2))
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
