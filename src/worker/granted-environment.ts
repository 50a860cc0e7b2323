import { KnownKeys } from '../agent/known-keys'
import { fingerprint, type Grants, namesUnder, secretKey } from '../formats/grants'
import type { Environment } from '../sandbox/environment'
import { Sandbox } from '../sandbox/sandbox'
import { startEngine } from './start-engine'

const NOT_ENABLED =
  'Its code or address came from a file, and is not enabled. Choose Review, under the toolbar.'

/** Surroundings that allow what the page last granted. Secrets stay in memory here. */
export class GrantedEnvironment implements Environment {
  readonly sandbox = new Sandbox(startEngine)
  grants: Grants = { secrets: new Map(), enabled: new Set() }

  get keys(): KnownKeys {
    return new KnownKeys(this.grants.secrets.values())
  }

  /** For the files that are not masked, since an agent or an experiment would then do something else. */
  assertKeyless(text: string): void {
    if (this.keys.removeFrom(text) === text) return

    throw new Error(
      'Not exported: one of your keys or secrets was typed into a prompt, a message, a case or a tool. Remove it there first.',
    )
  }

  secret = (origin: string, name?: string): string | undefined =>
    this.grants.secrets.get(secretKey(origin, name))

  secretNames = (origin: string): (string | undefined)[] => namesUnder(origin, this.grants)

  assertEnabled = (text: string): void => {
    if (!this.grants.enabled.has(fingerprint(text))) throw new Error(NOT_ENABLED)
  }
}
