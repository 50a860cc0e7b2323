import { once } from 'node:events'
import { Worker } from 'node:worker_threads'
import { isKeyName } from '../agent/access'
import { KnownKeys } from '../agent/known-keys'
import type { SecretUse } from '../formats/permissions'
import type { Environment } from '../sandbox/environment'
import { type EngineWorker, Sandbox } from '../sandbox/sandbox'
import { type ConnectionFlags, keyOrigin } from './connection'
import { UsageError } from './usage-error'

export interface AccessFlags extends ConnectionFlags {
  /** Each is `NAME=ORIGIN`. */
  readonly secret?: readonly string[]
}

/** A secret goes to an origin that the user typed, and never to one that only a file names. */
export function environmentFrom(flags: AccessFlags): Environment {
  const secrets = new Map((flags.secret ?? []).map(readSecret))
  const key = process.env.STEPWELL_API_KEY?.trim() || undefined
  const keyed = keyOrigin(flags)

  return {
    sandbox: new Sandbox(startEngine),
    keys: knownKeys(flags),
    secret: (origin, name) => {
      if (!isKeyName(name)) return secrets.get(`${name}=${origin}`)
      return origin === keyed ? key : undefined
    },
    secretNames: () => [undefined, ...Array.from(secrets.keys(), (use) => use.replace(/=.*/, ''))],
    // Naming a file on the command line is asking for it to be run.
    assertEnabled: () => {},
  }
}

/** The key, also where this command sends it nowhere, and the value of each `--secret`. */
export function knownKeys({ secret = [] }: Pick<AccessFlags, 'secret'> = {}): KnownKeys {
  const names = ['STEPWELL_API_KEY', ...secret.map((flag) => flag.replace(/=.*/s, ''))]
  return new KnownKeys(names.map((name) => process.env[name]?.trim() ?? ''))
}

/** Says before anything is sent which flag is missing. */
export function assertSecrets(uses: readonly SecretUse[], { secret }: Environment): void {
  const missing = uses.find(({ origin, name }) => !secret(origin, name))
  if (!missing) return

  const { name, origin } = missing
  throw new UsageError(
    `The agent sends the secret ${name} to ${origin}. Put it in the environment variable ${name}, and pass --secret ${name}=${origin}.`,
  )
}

function readSecret(flag: string): [string, string] {
  const [, name = '', url = ''] = /^([\w-]+)=(https?:\/\/.*)$/.exec(flag) ?? []
  if (!URL.canParse(url)) {
    throw new UsageError(
      '--secret takes the name of an environment variable and where it may go, such as TOKEN=https://api.example.com.',
    )
  }

  const value = process.env[name]?.trim()
  if (!value) throw new UsageError(`--secret: the environment variable ${name} is not set.`)
  return [`${name}=${new URL(url).origin}`, value]
}

async function startEngine(): Promise<EngineWorker> {
  const worker = new Worker(new URL('./engine.js', import.meta.url), { env: {} })
  // Only a worker that is being waited for keeps the process alive.
  const reply = async (): Promise<string> => {
    worker.ref()
    const [message] = await once(worker, 'message')
    worker.unref()
    return String(message)
  }

  await reply()
  return {
    run(job) {
      worker.postMessage(job)
      return reply()
    },
    terminate: () => void worker.terminate(),
  }
}
