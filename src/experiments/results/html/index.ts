import { markup } from '../../../formats/export/html/markup'
import { PAGE_END, pageStart } from '../../../formats/export/html/page'
import { count } from '../../../lib/numbers'
import type { Grid } from '../../grid'
import type { Summary } from '../report'
import { scoresOf } from '../scores'
import { caseSections, casesIn } from './cases'
import { differences } from './differences'
import { scoreSections } from './scores'
import { STYLE } from './style'

/** An experiment's results as one page that has no script and loads nothing, in pieces. */
export function* writeHtml(
  name: string,
  { experiment, columns }: Grid,
  summaries: readonly Summary[],
): Generator<string> {
  const cases = casesIn(experiment, summaries)
  const facts = [
    count(cases.length, 'case'),
    count(columns.length, 'column'),
    count(experiment.repeats, 'repeat'),
    'exported from Stepwell',
  ]

  yield pageStart(name, STYLE)
  yield markup`<h1>${name}</h1><small>${facts.join(' · ')}</small>
${experiment.description && markup`<p class="text" dir="auto">${experiment.description}</p>`}
${scoreSections(scoresOf(experiment, summaries))}
${differences(experiment, columns)}\n`.html

  for (const section of caseSections(cases)) yield section.html
  yield PAGE_END
}
