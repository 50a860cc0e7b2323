import type { BodySecret } from '../../../formats/body-secrets'
import { secretKey } from '../../../formats/grants'
import { setSecret, useGrants } from './grants'
import { attempt, notify } from './notices'

/** Keeps a credential from a tool's body as a secret, and gives its name. It replaces no other secret. */
export function keepBodySecret({ tool, origin, field, value }: BodySecret): string {
  const { secrets } = useGrants.getState()
  const isTaken = (name: string): boolean =>
    (secrets.get(secretKey(origin, name)) ?? value) !== value
  const wanted = `${tool}_${field}`.toUpperCase().replace(/\W/g, '_')
  let name = wanted

  for (let n = 2; isTaken(name); n++) name = `${wanted}_${n}`
  if (secrets.has(secretKey(origin, name))) return name

  attempt(setSecret({ origin, name }, value))
  notify({
    text: `"${field}" in the body of ${tool} is now the secret ${name}, so that it is not logged. It is kept until this tab closes.`,
  })
  return name
}
