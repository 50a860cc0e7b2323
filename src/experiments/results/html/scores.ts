import { type Markup, markup } from '../../../formats/export/html/markup'
import { CHANGE_SIGNS, type ColumnScore, type Scores, type ScoreTable } from '../scores'
import { describeRate } from '../wording'

/** The Scores tab. */
export function scoreSections({ columns, notes, tables }: Scores): Markup {
  const isCompared = columns.length > 1
  const rows = columns.map(
    (column) =>
      markup`<tr><th scope="row">${column.name}</th><td>${rateOf(column)}</td>${isCompared && markup`<td>${verdictOf(column)}</td>`}</tr>`,
  )

  return markup`<h2>Scores</h2>
<table class="columns"><thead><tr><th>Column</th><th>Pass rate, with its 95% interval</th>${isCompared && markup`<th>Against the baseline</th>`}</tr></thead>
<tbody>${rows}</tbody></table><small>${notes.join(' ')}</small>
${tables.map((table) => tableOf(table, columns))}`
}

function rateOf({ rate, passes, runs, remarks }: ColumnScore): Markup {
  const figures =
    rate &&
    markup`<span class="bar" aria-hidden="true"><i style="width:${Math.round(100 * rate.value)}%"></i></span>${describeRate(rate)} <small>${passes}/${runs}</small>`

  return markup`${figures}<div><small>${remarks}</small></div>`
}

function verdictOf({ verdict }: ColumnScore): Markup {
  if (!verdict) return markup`<small>Baseline</small>`

  const details = verdict.details.map((text) => markup`<div><small>${text}</small></div>`)
  return markup`<b data-change="${verdict.kind}">${verdict.text}</b>${details}`
}

function tableOf({ title, rows, note }: ScoreTable, columns: readonly ColumnScore[]): Markup {
  const heads = columns.map(({ name }) => markup`<th>${name}</th>`)
  const lines = rows.map(({ label, cells }) => {
    const figures = cells.map(
      ({ text, change }) =>
        markup`<td data-change="${change}">${change && `${CHANGE_SIGNS[change]} `}${text}</td>`,
    )
    return markup`<tr><th scope="row">${label}</th>${figures}</tr>`
  })

  return markup`<div class="wide" role="region" aria-label="${title}" tabindex="0"><table class="figures"><thead><tr><th>${title}</th>${heads}</tr></thead><tbody>${lines}</tbody></table></div><small>${note}</small>`
}
