import type { Access } from '../agent/access'
import type { KnownKeys } from '../agent/known-keys'
import type { Sandbox } from './sandbox'

/** What the app or the command line lends to the user's own tools, hooks and conditions. */
export interface Environment extends Access {
  readonly sandbox: Sandbox
  /** All of the user's keys and secrets, whatever their origin. */
  readonly keys: KnownKeys
}
