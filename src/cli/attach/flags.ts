import { closeSync, existsSync, openSync } from 'node:fs'
import type { Rerun } from '../../attach/recording'
import { chooseSession } from '../choose-session'
import { knownKeys } from '../environment'
import { naming } from '../files'
import { Outputs } from '../outputs'
import { UsageError } from '../usage-error'

export interface AttachFlags {
  readonly upstream?: string
  readonly pause?: boolean
  readonly from?: string
  readonly step?: number
  readonly session?: string
  /** Each is `NAME=VALUE`. */
  readonly var?: readonly string[]
  readonly reset?: string
  readonly out?: string
  readonly port: number
  readonly proxyPort?: number
  readonly open: boolean
}

/** The values of `--var`, for the command's arguments `names`. */
export function valuesFrom(flags: AttachFlags, names: readonly string[]): Record<string, string> {
  const pairs = (flags.var ?? []).map((flag) => {
    const [, name, value = ''] = /^([^=]+)=(.*)$/s.exec(flag) ?? []

    if (name === undefined) throw new UsageError('--var takes a name and a value, as in city=Graz.')
    if (!names.includes(name)) throw new UsageError(`--var: the command has no {{${name}}}.`)
    return [name, value]
  })
  return Object.fromEntries(pairs)
}

/** Checks, before anything starts, that `--out` can be written and is no file that the run needs. */
export function checkOut({ out, from }: AttachFlags, command: readonly string[]): void {
  if (out === undefined) return

  naming(out, () => closeSync(openSync(out, 'a', 0o600)))
  const inputs = [from ?? [], command].flat().filter((path) => existsSync(path))
  new Outputs(inputs, new AbortController()).open('--out', out)
}

export async function rerunFrom({ from, step, session }: AttachFlags): Promise<Rerun | undefined> {
  if (from === undefined) {
    if ((step ?? session) === undefined) return undefined
    throw new UsageError('--step and --session are about a log. Name it with --from.')
  }
  if (step === undefined)
    throw new UsageError('--from needs --step, the first step that the provider answers.')

  const { sessions, chosen } = await chooseSession(from, session, knownKeys())
  return { sessions, sessionId: chosen.info.id, from: { step } }
}
