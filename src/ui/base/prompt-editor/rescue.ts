import * as z from 'zod'
import { digest } from '../../../lib/digest'
import { tryJson } from '../../../lib/json'
import { setDraft, usePreferences } from '../stores/screen'

const rescuedSchema = z.object({ text: z.string(), over: z.array(z.string()) })

const placeOf = (id: string): string => `prompt ${id}`

/** A page that is closing cannot wait for the database. `over` has the texts that may still be there. */
export function rescue(id: string, text: string, over: readonly string[]): void {
  setDraft(placeOf(id), JSON.stringify({ text, over: over.map((old) => digest(old)) }))
}

/** What was typed over `saved` as the page closed, if it was not stored. It is given once. */
export function takeRescued(id: string, saved: string): string | undefined {
  const draft = usePreferences.getState().drafts[placeOf(id)]
  if (draft === undefined) return undefined

  setDraft(placeOf(id), '')
  const rescued = rescuedSchema.safeParse(tryJson(draft)).data
  return rescued?.over.includes(digest(saved)) ? rescued.text : undefined
}
