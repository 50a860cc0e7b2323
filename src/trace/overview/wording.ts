import { count, formatDuration, formatTokens } from '../../lib/numbers'
import { totalTokens } from '../../log/request'
import { describeCost, isScripted } from '../spend'
import type { Overview, ToolFigures } from '.'
import { type Finding, sumBy } from './findings/finding'

const LISTED_STEPS = 4

/** A figure with the words that follow it, such as `11.4M` and `tokens in, 91% cached`. */
export interface Headline {
  readonly value: string
  readonly label: string
}

/** The columns of a table of figures, by their headings. An empty text stands for none. */
export type Columns<Row> = Readonly<Record<string, (row: Row) => string>>

const percent = (part: number, whole: number): string => `${Math.floor((100 * part) / whole)}%`
const unlessZero = (amount: number): string => (amount > 0 ? amount.toLocaleString('en') : '')
const timeIn = (ms: number): string => (ms > 0 ? formatDuration(ms) : '')

function counted(amount: number, noun: string, after = ''): Headline {
  return { value: amount.toLocaleString('en'), label: `${noun}${amount === 1 ? '' : 's'}${after}` }
}

/** What the log cannot tell is left out, and an estimate starts with `~`. */
export function headlinesOf(overview: Overview): Headline[] {
  const { steps, spent, elapsedMs, toolMs, filesChanged, tools } = overview
  const simulated = sumBy(tools, (tool) => tool.simulated)
  const cost = isScripted(spent) ? undefined : describeCost(spent)
  const inTools = toolMs > 0 ? `${percent(toolMs, elapsedMs)} in tools` : 'running'

  return [
    counted(steps, 'step'),
    ...(simulated > 0 ? [counted(simulated, 'simulated result')] : []),
    ...tokenHeadlines(overview),
    ...(cost ? [{ value: cost, label: 'cost' }] : []),
    ...(elapsedMs > 0 ? [{ value: formatDuration(elapsedMs), label: inTools }] : []),
    ...(filesChanged.length > 0 ? [counted(filesChanged.length, 'file', ' changed')] : []),
  ]
}

function tokenHeadlines({ spent, context }: Overview): Headline[] {
  const { inputTokens, cachedTokens, outputTokens, uncounted } = spent

  if (totalTokens(spent) === 0) {
    const estimate = sumBy(context, ({ tokens }) => tokens)
    return estimate > 0 ? [{ value: `~${formatTokens(estimate)}`, label: 'tokens in' }] : []
  }

  const cached = cachedTokens > 0 ? `, ${percent(cachedTokens, inputTokens)} cached` : ''
  const isPartial = uncounted > 0 && context.some(({ isEstimate }) => !isEstimate)
  const more = isPartial ? '+' : ''
  return [
    { value: formatTokens(inputTokens) + more, label: `tokens in${cached}` },
    { value: formatTokens(outputTokens) + more, label: 'out' },
  ]
}

export const TOOL_COLUMNS: Columns<ToolFigures> = {
  Calls: ({ calls }) => unlessZero(calls),
  Errors: ({ errors }) => unlessZero(errors),
  Simulated: ({ simulated }) => unlessZero(simulated),
  Time: ({ ms }) => timeIn(ms),
  'Result tokens': ({ tokens }) => (tokens > 0 ? `~${formatTokens(tokens)}` : ''),
}

export const SUB_AGENT_COLUMNS: Columns<Overview> = {
  Steps: ({ steps }) => unlessZero(steps),
  Calls: ({ calls }) => unlessZero(calls),
  Errors: ({ tools }) => unlessZero(sumBy(tools, ({ errors }) => errors)),
  Time: ({ elapsedMs }) => timeIn(elapsedMs),
  Cost: ({ spent }) => (isScripted(spent) ? '' : (describeCost(spent) ?? '')),
  Tokens: ({ spent }) => (totalTokens(spent) > 0 ? formatTokens(totalTokens(spent)) : ''),
}

export const RESULT_TOKENS_NOTE =
  'Result tokens are estimates, and count each time that a result was sent.'

export const SUB_AGENTS_NOTE = "A sub-agent's figures are not in its parent's totals."

/** Leaves out the columns in which no row has anything. */
export function filledColumns<Row>(
  columns: Columns<Row>,
  rows: readonly Row[],
): [heading: string, read: (row: Row) => string][] {
  return Object.entries(columns).filter(([, read]) => rows.some((row) => read(row) !== ''))
}

export const NO_FINDINGS = 'No errors, repeats, large results, cache breaks or slow steps.'

export function describeFinding({ subject, text }: Finding): string {
  return subject ? `${subject} ${text}` : text
}

/** Each once, and in order. */
export function stepsOf({ places }: Finding): number[] {
  return [...new Set(places.flatMap(({ step }) => step ?? []))]
}

/** Such as `step 4`, `steps 3, 5, 9`, `steps 3 to 9` or `40 steps, 3 to 90`. */
export function describeSteps(finding: Finding): string {
  const steps = stepsOf(finding)
  const [first, last] = [steps[0], steps.at(-1)]
  if (first === undefined || last === undefined) return 'between steps'

  if (steps.length > 2 && last - first + 1 === steps.length) return `steps ${first} to ${last}`
  if (steps.length > LISTED_STEPS) return `${count(steps.length, 'step')}, ${first} to ${last}`
  return `step${steps.length > 1 ? 's' : ''} ${steps.join(', ')}`
}
