import { Plus, Trash2 } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import {
  ASSERTION_TYPES,
  type Assertion,
  type AssertionType,
  kindOf,
  MIN_SCORES,
  writtenValue,
} from '../../formats/assertion'
import { asText } from '../../tools/output'
import { Button, IconButton } from '../base/controls/button'
import { Editor } from '../base/controls/editor'
import { Check, Select } from '../base/controls/fields'
import { readJson, readNumber } from '../base/format'
import { enable } from '../base/stores/grants'
import { attempt } from '../base/stores/notices'
import { LiveText, useLiveText } from './live-field'
import type { Editing } from './use-experiment'

/** An example of each type's value, and whether a value in brackets is JSON rather than text. */
const VALUES: Record<AssertionType, readonly [example: string, takesJson?: true]> = {
  equals: ['{{expected}}, or JSON'],
  contains: ['{{expected}}'],
  icontains: ['sunny'],
  regex: ['\\d+ °F'],
  'is-json': ['Optional: a JSON Schema', true],
  javascript: ["output.length < 200, or tool == 'search' && !isError"],
  'llm-rubric': ['Gives a temperature, and is polite'],
  cost: ['At most, in dollars: 0.01'],
  latency: ['At most, in ms: 5000'],
  'trajectory:tool-used': ['weather', true],
  'trajectory:tool-args-match': ['{"name": "weather", "args": {"city": "{{city}}"}}', true],
  'trajectory:step-count': ['{"max": 5}', true],
}

export function AssertionsEditor({ experiment: { assert }, change }: Editing): ReactNode {
  // A new assertion joins the experiment once it can be checked, so that the results stay until then.
  const [draft, setDraft] = useState<Assertion>()
  const shown = draft ? [...assert, draft] : assert

  const replace = (place: number, changed: Assertion | undefined): void => {
    const isDraft = place === assert.length
    const staysDraft = isDraft && (!changed || isBlank(changed))

    if (!staysDraft) change({ assert: assert.toSpliced(place, 1, ...(changed ? [changed] : [])) })
    if (isDraft) setDraft(staysDraft ? changed : undefined)
  }

  return (
    <>
      {assert.length === 0 && (
        <small className="muted">With none here or in its case, a run is not scored.</small>
      )}
      {Array.from(shown.entries(), ([place, assertion]) => (
        <AssertionRow
          key={`${place} of ${shown.length}`}
          name={`Assertion ${place + 1}`}
          assertion={assertion}
          onChange={(changed) => replace(place, changed)}
        />
      ))}
      <Button icon={Plus} disabled={Boolean(draft)} onClick={() => setDraft({ type: 'contains' })}>
        Add assertion
      </Button>
    </>
  )
}

function isBlank(assertion: Assertion): boolean {
  return assertion.value === undefined && kindOf(assertion).type !== 'is-json'
}

/** It may also be a `{{name}}`. */
function thresholdIn(typed: string): number | string | undefined {
  const number = readNumber(typed)
  return Number.isNaN(number) ? typed : number
}

interface RowProps {
  readonly name: string
  readonly assertion: Assertion
  readonly onChange: (assertion: Assertion | undefined) => void
}

function AssertionRow({ name, assertion, onChange }: RowProps): ReactNode {
  const { type, isNegated } = kindOf(assertion)
  const [example, takesJson] = VALUES[type]
  const value = writtenValue(assertion)
  const threshold = MIN_SCORES[type] && assertion.threshold

  const retype = (to: AssertionType, not: boolean): void =>
    onChange({ type: not ? `not-${to}` : to, value, threshold: MIN_SCORES[to] && threshold })

  const save = (typed: string): void => {
    const isJson = takesJson && /^\s*(\[|\{(?!\{))/.test(typed)
    onChange({
      type: assertion.type,
      value: isJson ? readJson('Value', typed) : typed || undefined,
      threshold,
    })
    if (type === 'javascript') attempt(enable(typed))
  }
  const { problem, reset, ...text } = useLiveText(asText(value ?? ''), save, name)

  return (
    <fieldset className="field box" aria-label={name}>
      <div className="row">
        <Select
          label="Type"
          options={ASSERTION_TYPES}
          value={type}
          onChange={(to) => retype(to, isNegated)}
        />
        <Check label="Not" value={isNegated} onChange={(not) => retype(type, not)} />
        <IconButton
          icon={Trash2}
          label={`Remove ${name.toLowerCase()}`}
          className="icon push"
          onClick={() => onChange(undefined)}
        />
      </div>
      <Editor label="Value" placeholder={example} {...text} />
      {problem}
      {MIN_SCORES[type] && (
        <LiveText
          label="Least score"
          placeholder="Optional: 0.8"
          value={asText(threshold ?? '')}
          onChange={(typed) => onChange({ ...assertion, threshold: thresholdIn(typed) })}
        />
      )}
    </fieldset>
  )
}
