import * as z from 'zod'
import { placeholdersIn } from '../../agent/prompt'
import type { Replaceable } from '../../attach/replace'
import type { Suggestion } from '../../formats/experiment-file'
import { findAllJson } from '../../lib/find-json'
import { sameJson } from '../../lib/json'
import { head } from '../../lib/shorten'
import { tryRepairing, withoutComments } from '../../lib/sloppy-json'
import { changeBetween } from '../../lib/text-changes'
import { textAfter } from './suggestion'

export const MAX_SUGGESTIONS = 3

/** An edit may take out so many characters, and put in so many. */
const MAX_EDIT_CHARS = 400
const MAX_REASON_CHARS = 300

const PROMPT_NAMES = /^(the )?(system|prompt|system.prompt|instructions)?$/i

const editSchema = z.object({
  reason: z.string().catch(''),
  in: z.string().catch(''),
  old: z.string().nullish(),
  new: z.string(),
})

type Edit = z.infer<typeof editSchema>

export interface Reading {
  readonly usable: readonly Suggestion[]
  /** Why the others were left out, each in a sentence that the proposer can act on. */
  readonly faults: readonly string[]
}

/** The edits in a proposer's reply that fit these texts. `check` throws for one that cannot be measured. */
export function readEdits(
  reply: string,
  texts: readonly Replaceable[],
  check: (suggestion: Suggestion) => unknown = () => {},
): Reading {
  const usable: Suggestion[] = []
  const faults = new Set<string>()
  const edits = editsIn(reply)

  for (const edit of edits) {
    try {
      const suggestion = located(edit, texts)
      assertSound(suggestion)
      check(suggestion)
      if (!usable.some((other) => isAlike(other, suggestion))) usable.push(suggestion)
    } catch (error) {
      if (!(error instanceof Error)) throw error
      faults.add(error.message)
    }
  }

  if (edits.length === 0) faults.add('The reply had no edit in the JSON form that was asked for.')
  return { usable: usable.slice(0, MAX_SUGGESTIONS), faults: [...faults] }
}

/** Each edit is read by itself, so a bare list will do, and so will a reply that was cut off. */
function editsIn(reply: string): Edit[] {
  const strict = findAllJson(reply, 'new')
  const repaired = findAllJson(withoutComments(reply), 'new', tryRepairing)
  const found = repaired.length > strict.length ? repaired : strict

  return found.flatMap((value) => editSchema.safeParse(value).data ?? [])
}

/** Models often name the wrong text. One that quotes a passage has shown which it means. */
function located(edit: Edit, texts: readonly Replaceable[]): Suggestion {
  const name = edit.in.trim().replace(/^tool:? +|^tool:/i, '')
  const named =
    texts.find(({ tool }) => tool === name) ??
    texts.find(({ tool }) => tool === undefined && PROMPT_NAMES.test(name))
  const old = edit.old?.trim() ?? ''

  const suggestionFor = ({ tool, text }: Replaceable, find: string): Suggestion => ({
    reason: head(edit.reason.trim(), MAX_REASON_CHARS),
    ...(tool !== undefined && { tool }),
    ...{ before: text, find, with: edit.new.trim().toWellFormed() },
  })

  if (old === '') {
    if (named) return suggestionFor(named, '')
    throw new Error(`“${head(name, 60)}” is neither the prompt nor a tool that can be edited.`)
  }

  const searched = named && quotesOf(old, named.text).length > 0 ? [named] : texts
  const [found, another] = searched.flatMap((target) =>
    quotesOf(old, target.text).map((find) => suggestionFor(target, find)),
  )
  if (found && !another) return found

  const fault = found ? 'occurs more than once' : 'is not in the prompt or in a description'
  throw new Error(`“${head(old, 60)}” ${fault}.`)
}

/** The passages of `text` that are `old`, but for their white space. */
function quotesOf(old: string, text: string): string[] {
  const words = old.split(/\s+/).map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'))
  return old.length > text.length ? [] : (text.match(new RegExp(words.join('\\s+'), 'g')) ?? [])
}

function assertSound(suggestion: Suggestion): void {
  const { before, find } = suggestion
  const after = textAfter(suggestion)
  const { from, to, insert } = changeBetween(before, after)

  if (gistOf(before) === gistOf(after)) throw new Error('An edit changed nothing.')
  if (find === '' && gistOf(before).includes(gistOf(suggestion.with)))
    throw new Error('An edit added what the text already says.')
  if (Math.max(to - from, insert.length) > MAX_EDIT_CHARS)
    throw new Error(`An edit changed more than ${MAX_EDIT_CHARS} characters.`)
  if (!sameJson(placeholdersOf(before), placeholdersOf(after)))
    throw new Error('An edit added or removed a name in double braces.')
}

function placeholdersOf(text: string): string[] {
  return [...new Set(placeholdersIn(text))].sort()
}

function gistOf(text: string): string {
  return text
    .toLowerCase()
    .replace(/[\s.!]+/g, ' ')
    .trim()
}

function isAlike(a: Suggestion, b: Suggestion): boolean {
  return a.tool === b.tool && gistOf(textAfter(a)) === gistOf(textAfter(b))
}
