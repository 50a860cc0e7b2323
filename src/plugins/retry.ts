import * as z from 'zod'
import type { Plugin, SettingsForm } from '../agent/plugin'
import { defineSettings, defineSlice } from '../agent/slice'
import { openRequest } from '../agent/state'
import type { Failure } from '../log/request'

const retrySchema = z
  .strictObject({
    maxRetries: z.int().nonnegative().default(5),
    firstDelayMs: z.int().nonnegative().default(500),
    /** Waits double, but after a rate limit they grow by this, since most limits are by the minute. */
    rateLimitGrowth: z.number().min(1).default(3.5),
    /** Caps the backoff. A provider that asks for a longer wait than this is not retried. */
    maxDelayMs: z.int().nonnegative().default(120_000),
  })
  .prefault({})

const retryForm: SettingsForm = {
  title: 'Retries',
  place: 3,
  fields: [
    ['Retries of a request', 'maxRetries', 'number'],
    ['First wait, in ms', 'firstDelayMs', 'number'],
    ['Growth of waits at a rate limit', 'rateLimitGrowth', 'number'],
    ['Longest wait, in ms', 'maxDelayMs', 'number'],
  ],
}

type Policy = z.infer<typeof retrySchema>

interface RetryState {
  /** The settings as they stood when the request was prepared. */
  policy: Policy
  errorTime: number
  /** A server has answered in this turn. */
  reached: boolean
}

const PASSING: readonly Failure['kind'][] = ['rate-limit', 'server', 'timeout', 'dropped']

const GROWTH = 2

/** A log holds its settings as resolved, so in one without `rateLimitGrowth` all waits grew alike. */
const settingsOf = defineSettings(
  'retry',
  retrySchema
    .unwrap()
    .extend({ rateLimitGrowth: z.number().default(GROWTH) })
    .prefault({}),
)

const slice = defineSlice<RetryState>(
  () => ({ policy: retrySchema.parse({}), errorTime: 0, reached: false }),
  (retry, { type, data, time }, state) => {
    if (type === 'turn/start') retry.reached = false
    if (type === 'request/ready') retry.policy = settingsOf(state)
    if (type === 'request/error') retry.errorTime = time
    if (type === 'assistant/message') retry.reached = true
    if (type === 'request/reply' && !data.error) retry.reached = true
  },
)

export const retryPlugin = {
  name: 'retry',
  settings: { retry: retrySchema },
  form: retryForm,
  slice,

  hooks: {
    'agent/request-error'({ error }, next, { state }) {
      const { policy, errorTime, reached } = slice.of(state)
      const failures = openRequest(state)?.failures.filter(({ kind }) => kind !== 'overflow') ?? []

      // A server that never answered is most likely a wrong URL, which the user should hear at once.
      const mayPass =
        PASSING.includes(error.kind) ||
        error.kind === 'empty' ||
        (error.kind === 'network' && reached)

      const delayMs = error.retryAfterMs ?? backoff(policy, failures, errorTime)
      const allowed = failures.length <= policy.maxRetries && delayMs <= policy.maxDelayMs
      return mayPass && allowed ? { kind: 'retry', delayMs } : next()
    },
  },
} satisfies Plugin

/** The jitter comes from the error's time, so that a replay waits the same. */
function backoff(policy: Policy, failures: readonly Failure[], errorTime: number): number {
  const growth = failures.at(-1)?.kind === 'rate-limit' ? policy.rateLimitGrowth : GROWTH
  const jitter = 0.75 + (errorTime % 500) / 1000
  const delay = policy.firstDelayMs * growth ** (failures.length - 1) * jitter
  return Math.round(Math.min(delay, policy.maxDelayMs))
}
