import { formatDuration } from '../../../lib/numbers'
import { hasFailed } from '../../../trace/failure'
import type { Trace } from '../../../trace/trace'
import type { Anchors } from './anchors'
import { type Markup, markup } from './markup'

/** Requests above and calls below, by running time. A log that has no times gives nothing. */
export function timelineFigure({ spans, elapsed }: Trace, anchors: Anchors): Markup | false {
  const percent = (ms: number): string => `${((100 * ms) / elapsed).toFixed(2)}%`

  const bars = spans.flatMap((span) => {
    if (span.kind !== 'request' && span.kind !== 'call') return []

    const ms = (span.ended ?? elapsed) - span.began
    const name = span.kind === 'call' ? span.start.data.name : 'Model request'
    const failed = hasFailed(span) && ' failed'

    // The conversation has all that a bar leads to, so the keyboard need not stop at each.
    return markup`<a data-lane="${span.kind}" class="${failed}" tabindex="-1" href="#${anchors.of(span)}"
title="${name}${failed}, ${formatDuration(ms)}" style="left:${percent(span.began)};width:${percent(ms)}"></a>`
  })

  return (
    elapsed > 0 &&
    bars.length > 0 &&
    markup`<h3>Timeline</h3><figure class="chart"><div>Model<br>Tools</div><div class="timeline">${bars}</div>
<div class="steps"><span>0</span><span>${formatDuration(elapsed)}</span></div></figure>`
  )
}
