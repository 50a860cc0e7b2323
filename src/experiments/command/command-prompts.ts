import { theirTexts } from '../../attach/changes'
import { LIKENESS } from '../../attach/overlay'
import { likeness } from '../../attach/rebase-text'
import type { Replaceable } from '../../attach/replace'
import type { Change } from '../../debugger/attached'
import type { RecordedText } from '../../formats/experiment-file'
import { textChanges } from '../../lib/text-changes'
import type { Log } from '../../log/log'
import type { Header } from '../../log/request'

/** So many requests of an agent are compared, to see what changes between them. */
const SAMPLES = 3
const MAX_PROMPTS = 20

/** Varying parts with less than this between them are one. */
const GAP_CHARS = 4

const MONTH = '(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*'

/** What is taken to differ in the next run, even if it has not yet been seen to. */
const CLOCKS = new RegExp(
  [
    String.raw`\b\d{1,4}[-/.]\d\d?[-/.]\d{1,4}(?:T[\d:.+-]*\dZ?)?\b`,
    String.raw`\b\d\d?(?::\d\d)+(?:\.\d+)?(?: ?[AaPp][Mm])?\b|\b\d\d? ?[AaPp][Mm]\b`,
    String.raw`\b(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)(?:[a-z]*day)?\b`,
    String.raw`\b(?:${MONTH} \d\d?|\d\d? ${MONTH})(?:,? \d{4})?\b`,
    String.raw`\b[\da-f]{8}-[\da-f-]{27}\b|\b\d{10,}\b`,
  ].join('|'),
  'g',
)

type Ranges = NonNullable<RecordedText['varies']>

/** The prompts and tool descriptions of one run, as the command wrote them. The first log's prompt comes first. */
export function promptsRecordedIn(
  logs: readonly Log[],
  values: Readonly<Record<string, string>>,
): RecordedText[] {
  const recorded: RecordedText[] = []

  for (const requests of logs.flatMap(requestsByAgent)) {
    let prompt: number | undefined

    for (const sent of requests.flat()) {
      const isPrompt = sent.tool === undefined
      if (isPrompt && sent.text === '' && recorded.length > 0) continue

      const found = (isPrompt ? prompt : undefined) ?? placeOf(recorded, sent, LIKENESS.otherAgent)
      const place = found ?? recorded.length
      const known = recorded[place] ?? withVarying(sent, guessedIn(sent.text, values))

      recorded[place] = compared(known, sent)
      if (isPrompt) prompt = place
    }
  }
  return withFewPrompts(recorded)
}

/** For each agent that the session has between its hand-offs: the texts of its first requests that differ. */
function requestsByAgent({ events }: Log): Replaceable[][][] {
  const agents: Replaceable[][][] = [[]]
  let changes: readonly Change[] = []
  let unsent: Header | undefined

  for (const { type, data } of events) {
    if (type === 'agent/hand-off') agents.push([])
    if (type === 'attach/changes') changes = data.changes
    if (type === 'request/header') unsent = data

    const requests = agents.at(-1) ?? []
    if (type !== 'request/start' || !unsent || requests.length >= SAMPLES) continue

    requests.push(theirTexts(unsent, changes))
    unsent = undefined
  }

  // A request that is still held has no start.
  if (unsent && agents.at(-1)?.length === 0) agents.at(-1)?.push(theirTexts(unsent, changes))
  return agents
}

/** What is known after one more run. A known text stays as it is, and only learns where it varies. */
export function withRun(
  recorded: readonly RecordedText[],
  run: readonly RecordedText[],
): RecordedText[] {
  const all = [...recorded]

  for (const [nth, sent] of run.entries()) {
    // The main prompt comes first in both, however little of it stays the same.
    const isMain = nth === 0 && all[0]?.tool === sent.tool
    const place = placeOf(recorded, sent, LIKENESS.sameAgent) ?? (isMain ? 0 : undefined)
    const known = place === undefined ? undefined : all[place]

    all[place ?? all.length] = known ? compared(known, sent) : sent
  }
  return withFewPrompts(all)
}

function withFewPrompts(recorded: RecordedText[]): RecordedText[] {
  const dropped = new Set(recorded.filter(({ tool }) => tool === undefined).slice(MAX_PROMPTS))
  return recorded.filter((one) => !dropped.has(one))
}

/** The place of that tool's description, or of the prompt that is most like this one. */
export function placeOf(
  recorded: readonly RecordedText[],
  { text, tool }: Replaceable,
  least: number,
): number | undefined {
  const scores = recorded.map((known) => {
    if (known.tool !== tool) return 0
    return tool === undefined ? likeness(known.text, text) : 1
  })
  const best = Math.max(...scores)

  return best >= least ? scores.indexOf(best) : undefined
}

function guessedIn(text: string, values: Readonly<Record<string, string>>): Ranges {
  const clocks = Array.from(text.matchAll(CLOCKS), ({ 0: found, index }): Ranges[number] => [
    index,
    index + found.length,
  ])
  return [...clocks, ...Object.values(values).flatMap((value) => placesOf(value.trim(), text))]
}

/** Only whole words count, so that the value "a" is not found all over. */
function placesOf(value: string, text: string): Ranges {
  const ranges: Ranges = []
  let from = value === '' ? -1 : text.indexOf(value)

  while (from >= 0) {
    const to = from + value.length
    if (!/\w/.test(text.charAt(from - 1) + text.charAt(to))) ranges.push([from, to])
    from = text.indexOf(value, to)
  }
  return ranges
}

function compared(known: RecordedText, { text }: Replaceable): RecordedText {
  if (known.text === text || known.text === '') return known

  // Where the other text has something more, the character before it stands for that.
  const differing = textChanges(text, known.text).map(({ from, to }): Ranges[number] =>
    from < to ? [from, to] : [Math.max(0, from - 1), Math.max(1, to)],
  )
  return withVarying(known, differing)
}

function withVarying({ text, tool, varies = [] }: RecordedText, more: Ranges): RecordedText {
  const joined: Ranges = []

  for (const [from, to] of [...varies, ...more].sort((a, b) => a[0] - b[0])) {
    const last = joined.at(-1)
    if (last && from - last[1] < GAP_CHARS) last[1] = Math.max(last[1], to)
    else joined.push([from, to])
  }
  return { ...(tool !== undefined && { tool }), text, ...(joined.length > 0 && { varies: joined }) }
}
