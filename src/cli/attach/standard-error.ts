import { stripVTControlCharacters } from 'node:util'
import { KnownKeys } from '../../agent/known-keys'
import { credentialsIn } from '../../agent/secrets'

/** How much of the end of a command's standard error is shown. */
const SHOWN = { lines: 12, chars: 1500 }

/** A command that fails may print a key from its environment, besides those that it has `sent`. */
export function keysOfCommand(sent: readonly string[] = []): KnownKeys {
  const variables = Object.entries(process.env).map(([name, value = '']) => [name, value] as const)
  return new KnownKeys([...sent, ...credentialsIn(variables)])
}

/** The lines to show below the news that a command has failed. */
export function endOf(stderr: string, keys: KnownKeys): string[] {
  const lines = stripVTControlCharacters(keys.removeFrom(stderr)).trim().split('\n')
  const text = lines.slice(-SHOWN.lines).join('\n').slice(-SHOWN.chars).toWellFormed()

  return text === '' ? [] : ['Its standard error ends:', text]
}
