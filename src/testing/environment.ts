import { KnownKeys } from '../agent/known-keys'
import { namesUnder } from '../formats/grants'
import { createEngine } from '../sandbox/engine'
import { Sandbox } from '../sandbox/sandbox'

/** The real engine in this thread, so it cannot be killed. The command line's tests cover that. */
export const sandbox = new Sandbox(async () => {
  const run = await createEngine()
  return { run: async (job) => run(job), terminate() {} }
})

/** `secrets` are by origin, or by origin and name with a space between. */
export const testEnvironment = (secrets = {}, more = {}) => ({
  sandbox,
  keys: new KnownKeys(Object.values(secrets)),
  secret: (origin, name) => secrets[name ? `${origin} ${name}` : origin],
  secretNames: (origin) => namesUnder(origin, { secrets: new Map(Object.entries(secrets)) }),
  assertEnabled() {},
  ...more,
})
