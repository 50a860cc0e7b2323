import type { IncomingMessage } from 'node:http'
import { credentialsIn } from '../../agent/secrets'
import type { Target } from './upstreams'

export type HeaderValues = Record<string, string[]>

/** These are about one connection, and not about the message. */
const OF_CONNECTION = [
  ...['connection', 'keep-alive', 'proxy-connection', 'proxy-authorization'],
  ...['host', 'expect', 'te', 'trailer', 'upgrade', 'http2-settings'],
]

/** These are true only of the body as it came. */
export const OF_BODY = ['content-encoding', 'content-length', 'content-md5', 'transfer-encoding']

export function headerPairs({ rawHeaders }: IncomingMessage): [name: string, value: string][] {
  return rawHeaders.flatMap((name, index) =>
    index % 2 === 0 ? [[name, rawHeaders[index + 1] ?? '']] : [],
  )
}

/** The headers to pass on, spelt and ordered as they came. */
export function forwardedHeaders(
  message: IncomingMessage,
  without: readonly string[] = [],
): HeaderValues {
  const spellings = new Map<string, [name: string, values: string[]]>()

  for (const [name, value] of headerPairs(message)) {
    const key = name.toLowerCase()
    if (OF_CONNECTION.includes(key) || without.includes(key)) continue

    const [spelling, earlier] = spellings.get(key) ?? [name, []]
    spellings.set(key, [spelling, [...earlier, value]])
  }
  return Object.fromEntries(spellings.values())
}

/** The start of an HTTP message, for a socket that Node has handed over. */
export function headOf(firstLine: string, headers: readonly [string, string][]): Buffer {
  const lines = [firstLine, ...headers.map(([name, value]) => `${name}: ${value}`)]
  return Buffer.from(`${lines.join('\r\n')}\r\n\r\n`, 'latin1')
}

/** The credentials in a request's headers and URL, without a scheme such as `Bearer`. */
export function keysIn(request: IncomingMessage, { base, path }: Target): string[] {
  const query = new URLSearchParams(/\?.*/.exec(path)?.[0])
  const values = credentialsIn([...headerPairs(request), ...query])

  return [...new Set([...values, base.password || base.username])].filter(Boolean)
}
