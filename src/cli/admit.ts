import { KEY_REMOVED } from '../agent/known-keys'
import { writtenBodySecret } from '../formats/body-secrets'
import { type AccessFlags, knownKeys } from './environment'
import { print } from './printing'
import { UsageError } from './usage-error'

export function assertNoBodySecret(given: unknown): void {
  const leak = writtenBodySecret(given)
  if (leak) throw new UsageError(`${leak}, and pass its value with --secret.`)
}

/** What the user gave, without their keys and secrets. The user is told if it held one. */
export function admit<T>(given: T, flags: AccessFlags): T {
  assertNoBodySecret(given)
  const admitted = knownKeys(flags).removeFrom(given)

  if (!Object.is(admitted, given)) print(process.stderr, KEY_REMOVED)
  return admitted
}
