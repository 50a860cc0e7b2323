import type { Experiment } from '../../../formats/experiment-file'
import { textDiff } from '../../../formats/export/html/diffs'
import { type Markup, markup } from '../../../formats/export/html/markup'
import { folded } from '../../../formats/export/html/values'
import { promptsIn } from '../../../formats/prompt-history'
import { canonicalJson, fieldsOf, sameJson } from '../../../lib/json'
import { count } from '../../../lib/numbers'
import type { Column } from '../../grid'
import { modelOfColumn, nameOfModel } from '../../workbench/columns'

/** They are shown as texts, and any other setting that differs is only named. */
const SHOWN_SETTINGS = ['system', 'tools', 'model', 'history']

/** What a column tells its model, by what a reader would call it. A tool's address, headers and code stay out. */
function textsOf(experiment: Experiment, { agent, variant }: Column): Map<string, string> {
  const { params = {} } = modelOfColumn(experiment, variant) ?? {}
  const tools = agent.tools.filter(({ enabled }) => enabled !== false)

  return new Map([
    ['Model', nameOfModel(experiment, variant)],
    ['Parameters', Object.keys(params).length > 0 ? (canonicalJson(params) ?? '') : ''],
    ...Array.from(promptsIn(agent), ([setting, text]): [string, string] => [
      setting === 'system' ? 'System prompt' : setting,
      text,
    ]),
    ['Tools', tools.map(({ name }) => name).join(', ')],
    ...tools.flatMap((tool): [string, string][] => {
      const { description = '', parameters } = fieldsOf(tool)
      return [
        [`Description of ${tool.name}`, String(description)],
        [`Parameters of ${tool.name}`, canonicalJson(parameters) ?? ''],
      ]
    }),
  ])
}

function item(label: string, body: Markup | string): Markup {
  return markup`<li><small>${label}</small><div>${body}</div></li>`
}

function changesIn(experiment: Experiment, baseline: Column, column: Column): Markup[] {
  const before = textsOf(experiment, baseline)
  const texts = [...textsOf(experiment, column)].flatMap(([label, text]) => {
    const old = before.get(label) ?? ''
    return old === text ? [] : item(label, textDiff(old, text))
  })

  const old = fieldsOf(baseline.agent)
  const others = Object.entries(column.agent).flatMap(([key, value]) =>
    SHOWN_SETTINGS.includes(key) || sameJson(value ?? null, old[key] ?? null) ? [] : key,
  )
  const { replace = [], edits = [] } = column.variant

  return [
    ...texts,
    ...replace.map((one) => item('In each request', textDiff(one.find, one.with))),
    ...(edits.length > 0 ? [item('At the stop', count(edits.length, 'edit'))] : []),
    ...(others.length > 0 ? [item('Other settings', others.join(', '))] : []),
  ]
}

/** The baseline, and what each other column changes in it. */
export function differences(experiment: Experiment, columns: readonly Column[]): Markup | false {
  const [baseline, ...others] = columns
  if (!baseline) return false

  const section = (column: Column): Markup => {
    const changes = changesIn(experiment, baseline, column)
    const isBaseline = column === baseline
    const whole = markup`<p>The baseline. Model: ${nameOfModel(experiment, column.variant)}</p>${folded('System prompt', column.agent.system)}`
    const same =
      changes.length === 0 && markup`<p>Its model is asked the same as the baseline's.</p>`

    return markup`<h3>${column.variant.name}</h3>${isBaseline ? whole : same}<ul class="items">${changes}</ul>`
  }

  return markup`<h2>${others.length > 0 ? 'What differs' : 'The prompt'}</h2>${columns.map(section)}`
}
