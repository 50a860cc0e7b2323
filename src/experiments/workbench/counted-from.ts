import { type Assertion, toolMatcher } from '../../formats/assertion'
import { sameJson } from '../../lib/json'
import { isOver } from '../../trace/span'
import type { Trace } from '../../trace/trace'
import { assertionOf, formOf, type ToolFields } from './assertion-form'

/**
 * Assertions about a whole session, for runs that count only the calls from the seq `from` on. Where
 * one says how often a tool is called, the earlier calls are taken off.
 */
export function countedFrom(assert: readonly Assertion[], trace: Trace, from: number): Assertion[] {
  const earlier = trace.spans.flatMap((span) =>
    span.kind === 'call' && isOver(span, from) ? span.start.data.name : [],
  )

  const lowered = (tool: ToolFields): ToolFields => {
    const matcher = toolMatcher(tool.name || '*')
    const times = earlier.filter((name) => matcher.test(name)).length
    const less = (text: string): string =>
      /^\d+$/.test(text) ? String(Math.max(0, Number(text) - times)) : text

    return { ...tool, min: less(tool.min), max: less(tool.max) }
  }

  return assert.map((assertion) => {
    const form = formOf(assertion)
    const countsCalls =
      form.type === 'trajectory:tool-used' ||
      (form.type === 'trajectory:step-count' && form.countsCalls)
    const tools = countsCalls ? form.tools.map(lowered) : form.tools

    return sameJson(tools, form.tools) ? assertion : assertionOf({ ...form, tools })
  })
}
