import type * as z from 'zod'

/** How an event stands out on the timeline and in the conversation. */
export interface Mark {
  readonly title: string
  readonly tone: 'plain' | 'warn' | 'error'
  /** What it means, for the inspector. */
  readonly meaning: string
  /** Kept out of the conversation, which shows its effect instead. */
  readonly quiet?: boolean
}

/** All that the rest of Stepwell knows about one of a plugin's event types. */
export interface EventDefinition<Data = unknown> {
  readonly schema: z.ZodType<Data>
  /** The event in a line of plain words. */
  describe(data: Data): string
  readonly mark?: Mark
}

/** Only lets `describe` take its type from `schema`. */
export function defineEvent<Data>(definition: EventDefinition<Data>): EventDefinition<Data> {
  return definition
}
