import { version } from '../../../package.json'
import type { Model, ModelName } from '../../log/request'
import type { SpanText } from '../../trace/span-texts'
import type { Summary } from '../../trace/summary'

// The catalog is a cache of what the Sessions screen shows and searches. All of it can be made again from the logs.

/** Each release makes its own entries, since it may read a log differently. Between releases, raise the number. */
export const CATALOG_VERSION = `${version} 1`

export interface CatalogEntry {
  /** That of its session. */
  readonly id: string
  readonly version: string
  /** How many events had been stored when it was made. */
  readonly length: number
  /** What the user had saved as the price of each model for which the log has none. */
  readonly prices: readonly { readonly model: ModelName; readonly price: Model['price'] }[]
  readonly summary: Summary
  /** The ids of the blocks that hold its text, in order. */
  readonly blocks: readonly string[]
}

/** A text of a span, a system prompt, or a piece of a long one of either. */
export interface Passage {
  readonly part: SpanText['part'] | 'system'
  readonly text: string
  /** The span's key in the session's trace. */
  readonly span: number
  readonly step: number | undefined
  /** The user has since edited the span. */
  readonly isReplaced: boolean
}

/** Its id is a digest of its passages, so a fork has the very blocks of its parent, up to where they part. */
export interface TextBlock {
  readonly id: string
  readonly passages: readonly Passage[]
  readonly chars: number
}

/** It tells which strings the block with its id cannot hold. */
export interface BlockFilter {
  readonly id: string
  readonly filter: Uint8Array
}
