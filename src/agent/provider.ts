import type { Chunk } from '../log/chunks'
import type { Message } from '../log/message'
import type { Failure, Header, Model, Usage } from '../log/request'

export interface ModelRequest extends Header {
  readonly purpose: string
  readonly messages: readonly Message[]
  readonly toolChoice?: 'none'
}

export interface Exchange {
  readonly request: ModelRequest
  /** The request, encoded. */
  readonly body: Uint8Array<ArrayBuffer>
  readonly signal: AbortSignal
  /** Takes the chunks of one read from the network together. */
  readonly emit: (chunks: readonly Chunk[]) => void
}

export interface StreamEnd {
  readonly finish: 'stop' | 'length'
  readonly usage?: Usage
}

/** The pure half of a provider. */
export interface WireFormat {
  /** Fills in what the format needs, so that the log holds the options as resolved. */
  complete(config: Model): Model
  encode(request: ModelRequest): Uint8Array<ArrayBuffer>
}

export interface Provider extends WireFormat {
  /** Resolves only once the stream's end marker has come. Fails with a `ProviderError`. */
  stream(exchange: Exchange): Promise<StreamEnd>
}

export class ProviderError extends Error {
  constructor(readonly failure: Failure) {
    super(failure.message)
  }
}

export function bodyText(format: WireFormat, request: ModelRequest): string {
  return new TextDecoder().decode(format.encode(request))
}
