import { createParser, type EventSourceMessage } from 'eventsource-parser'
import { IntegerMarks } from '../../lib/integer-marks'
import { isRecord, parseJson, tryJson } from '../../lib/json'
import { CALL_SLOT, SLOT } from '../slot'

/** Where in its `_meta` a listed tool has the server's own entry, unchecked. */
export const AS_LISTED = 'stepwell/as-listed'

/**
 * Stands between the MCP client and the network. That client rounds large integers, and refuses a
 * whole list for one odd tool, so it is shown neither.
 */
export class Wire {
  readonly #marks = new IntegerMarks()

  /** A value in the form that can pass through the client. */
  hide<T>(value: T): T {
    return JSON.parse(this.#marks.hide(value))
  }

  /** Undoes `hide`, for a value that has passed through the client. */
  restore(value: unknown): unknown {
    return value === undefined ? value : parseJson(this.#marks.reveal(JSON.stringify(value)))
  }

  readonly fetch = async (url: string | URL, init: RequestInit = {}): Promise<Response> => {
    const body = typeof init.body === 'string' ? this.#marks.reveal(init.body) : init.body
    const headers = this.#filled(init.headers)
    const response = await fetch(url, { ...init, body, headers, cache: 'no-store' })
    if (response.status !== 200) return response

    const type = response.headers.get('content-type') ?? ''
    if (/json/i.test(type)) return new Response(this.#adapt(await response.text()), response)
    if (!/event-stream/i.test(type)) return response

    const events = response.body?.pipeThrough(new TextDecoderStream()).pipeThrough(this.#events())
    return new Response(events?.pipeThrough(new TextEncoderStream()), response)
  }

  /** The client copies some arguments into headers, so those may hold a mark too. */
  #filled(given: HeadersInit | undefined): Headers {
    const uuid = crypto.randomUUID()
    const fill = (value: string): string =>
      value
        .replace(this.#marks.mark, '')
        .replace(SLOT, (slot, name) => (name === CALL_SLOT ? uuid : slot))

    return new Headers(
      Array.from(new Headers(given), ([name, value]): [string, string] => [name, fill(value)]),
    )
  }

  #adapt(json: string): string {
    const message = tryJson(json)
    return message === undefined ? json : this.#marks.hide(withPlainTools(message))
  }

  #events(): TransformStream<string, string> {
    const written: string[] = []
    const parser = createParser({
      onEvent: (event) => written.push(writeEvent({ ...event, data: this.#adapt(event.data) })),
      onRetry: (ms) => written.push(`retry: ${ms}\n`),
    })

    return new TransformStream({
      transform(text, output) {
        parser.feed(text)
        output.enqueue(written.splice(0).join(''))
      },
    })
  }
}

function writeEvent({ id, event = 'message', data }: EventSourceMessage): string {
  const lines = data.split('\n').map((line) => `data: ${line}\n`)
  return `${id === undefined ? '' : `id: ${id}\n`}event: ${event}\n${lines.join('')}\n`
}

function withPlainTools(message: unknown): unknown {
  if (!isRecord(message) || !isRecord(message.result) || !Array.isArray(message.result.tools))
    return message

  const tools = message.result.tools.map((tool: unknown) => ({
    name: 'tool',
    inputSchema: { type: 'object' },
    _meta: { [AS_LISTED]: tool },
  }))
  return { ...message, result: { ...message.result, tools } }
}
