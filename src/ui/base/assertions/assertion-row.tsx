import { Trash2 } from 'lucide-react'
import type { ReactNode } from 'react'
import {
  type AssertionForm,
  type KnownTool,
  takesText,
} from '../../../experiments/workbench/assertion-form'
import { problemsIn } from '../../../experiments/workbench/assertion-problems'
import { byOfferedOrder, nameOfType } from '../../../experiments/workbench/assertion-wording'
import { ASSERTION_TYPES } from '../../../formats/assertion'
import { IconButton } from '../controls/button'
import { Check, Select } from '../controls/fields'
import { Problem } from '../controls/problem'
import type { FormProps } from './form-props'
import type { Row } from './rows'
import { TextFields } from './text-fields'
import { ArgumentFields, StepFields, UsedToolFields } from './tool-fields'

const TYPES = ASSERTION_TYPES.toSorted(byOfferedOrder)

interface RowProps {
  readonly name: string
  readonly row: Row
  readonly tools: readonly KnownTool[] | undefined
  readonly onChange: (form: AssertionForm) => void
  readonly onRemove: () => void
}

function fieldsFor(form: AssertionForm): (props: FormProps) => ReactNode {
  if (takesText(form)) return TextFields
  if (form.type === 'trajectory:tool-used') return UsedToolFields
  return form.type === 'trajectory:step-count' ? StepFields : ArgumentFields
}

export function AssertionRow({ name, row, tools, onChange, onRemove }: RowProps): ReactNode {
  const { form, saved } = row
  const problems = problemsIn(form, tools)
  const isWrong = problems.some(({ message }) => message)
  const Fields = fieldsFor(form)

  const change: FormProps['change'] = (changes) => onChange({ ...form, ...changes })
  const problemIn: FormProps['problemIn'] = (field) => {
    const message = problems.find((problem) => problem.field === field)?.message
    return message && <Problem>{message}</Problem>
  }

  return (
    <fieldset className="field box assertion" aria-label={name} data-unchecked={!saved}>
      <div className="row">
        <Select
          label="Type"
          options={TYPES}
          nameOf={(type) => nameOfType(type, form.isNegated)}
          value={form.type}
          onChange={(type) => change({ type, isWhole: false })}
        />
        <Check label="Not" value={form.isNegated} onChange={(isNegated) => change({ isNegated })} />
        <IconButton icon={Trash2} label={`Remove ${name.toLowerCase()}`} onClick={onRemove} />
      </div>
      <Fields {...{ form, tools, change, problemIn }} />
      {!saved && (
        <small className="muted">
          Not checked until it is {isWrong ? 'corrected' : 'filled in'}.
        </small>
      )}
    </fieldset>
  )
}
