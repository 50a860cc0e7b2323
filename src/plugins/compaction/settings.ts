import * as z from 'zod'
import type { SettingsForm } from '../../agent/plugin'
import { defineSettings } from '../../agent/slice'

const PROMPT = `The conversation above is about to be replaced by your summary of it. In a few lines, keep what the work still needs: results, figures, names, decisions, and what is left to do. Reply with the summary only.`

export const compactionSchema = z
  .strictObject({
    enabled: z.boolean().default(true),
    /** The share of the model's context window at which compaction starts. */
    threshold: z.number().positive().max(1).default(0.8),
    /** A longer tool result is pruned to a head and a tail, each a quarter of this. */
    maxResultChars: z.int().min(200).default(4000),
    prompt: z.string().default(PROMPT),
  })
  .prefault({})

export const compactionForm: SettingsForm = {
  title: 'Compaction',
  place: 5,
  fields: [
    ['Compact when too long', 'enabled', 'switch'],
    ['Share of the context window', 'threshold', 'number'],
    ['Prune results over, in characters', 'maxResultChars', 'number'],
    ['Compaction prompt', 'prompt', 'prompt'],
  ],
}

export const compactionSettingsOf = defineSettings('compaction', compactionSchema)
