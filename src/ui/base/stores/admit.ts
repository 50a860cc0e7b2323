import { create } from 'zustand'
import { KEY_REMOVED, KnownKeys } from '../../../agent/known-keys'
import { type BodySecret, withSecretSlots } from '../../../formats/body-secrets'
import { textOfFile } from '../../../formats/decode'
import { stringifyJson, tryJson } from '../../../lib/json'
import { notify } from './notices'

export const useKnownKeys = create(() => ({ keys: new KnownKeys() }))

export function setKnownKeys(keys: Iterable<string>): void {
  useKnownKeys.setState({ keys: new KnownKeys(keys) })
}

let keepSecret: ((secret: BodySecret) => string) | undefined

/** The store of secrets talks to the worker, and so cannot be imported here. */
export function setSecretKeeper(keep: (secret: BodySecret) => string): void {
  keepSecret = keep
}

function withSlots<T>(given: T): T {
  return keepSecret ? withSecretSlots(given, keepSecret) : given
}

/** What the user gave, without their keys and secrets. The user is told if it held one. */
export function admit<T>(given: T): T {
  const slotted = withSlots(given)
  const admitted = useKnownKeys.getState().keys.removeFrom(slotted)

  if (!Object.is(admitted, slotted)) notify({ text: KEY_REMOVED })
  return admitted
}

/** For a file that is small enough to read whole. One that holds no key keeps its bytes. */
export async function admitFile(file: File): Promise<File> {
  const text = await textOfFile(file)
  const json = tryJson(text)
  const slotted = withSlots(json)
  const admitted = admit(slotted === json ? text : stringifyJson(slotted))

  return admitted === text ? file : new File([admitted], file.name)
}

/** A worker's API that admits the arguments of every call, but for the members that are meant to get keys. */
export function admitting<Api extends object>(
  api: Api,
  takingKeys: readonly (keyof Api)[] = [],
): Api {
  return new Proxy(api, {
    get(target, name) {
      const member: unknown = Reflect.get(target, name)
      const takesKeys = takingKeys.some((other) => other === name)

      return typeof member === 'function' && !takesKeys ? admitting(member) : member
    },

    apply: (method, self, args) =>
      typeof method === 'function' && Reflect.apply(method, self, admit(args)),
  })
}
