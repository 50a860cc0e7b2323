import type { ReactNode } from 'react'
import { withStandIns } from '../../../experiments/workbench/assertion-problems'
import { type AssertionType, MIN_SCORES } from '../../../formats/assertion'
import { Editor } from '../controls/editor'
import type { EditorProps } from '../controls/editor-props'
import { Problem } from '../controls/problem'
import { useCodeProblem } from '../controls/use-code-problem'
import { enable } from '../stores/grants'
import { attempt } from '../stores/notices'
import type { FormProps } from './form-props'
import { NumberField } from './number-field'

type Look = Pick<EditorProps, 'label' | 'placeholder' | 'language'> & { readonly isNumber?: true }

const TEXT: Look = { label: 'Value', placeholder: 'A text, or a column such as {{expected}}' }

const LOOKS: Partial<Record<AssertionType, Look>> = {
  regex: { label: 'Pattern', placeholder: 'A regular expression, such as \\d+ °F or /sunny/i' },
  'is-json': { label: 'JSON Schema', placeholder: 'Optional: a JSON Schema', language: 'json' },
  javascript: { label: 'Script', placeholder: 'output.length < 200', language: 'javascript' },
  'llm-rubric': { label: 'Rubric', placeholder: 'It gives a temperature, and is polite' },
  cost: { label: 'Dollars', placeholder: '0.01', isNumber: true },
  latency: { label: 'Milliseconds', placeholder: '5000', isNumber: true },
}

/** The fields of an assertion whose value is one text or number. */
export function TextFields({ form, change, problemIn }: FormProps): ReactNode {
  const { isNumber, ...look } = LOOKS[form.type] ?? TEXT
  const Field = isNumber ? NumberField : Editor

  const type = (text: string): void => {
    change({ text })
    if (form.type === 'javascript') attempt(enable(text))
  }

  return (
    <>
      <Field key={look.language} {...look} value={form.text} onChange={type} />
      {problemIn('text') || (form.type === 'javascript' && <ScriptProblem code={form.text} />)}
      {MIN_SCORES[form.type] && (
        <NumberField
          label="Least score"
          placeholder={form.type === 'llm-rubric' ? '0 to 1' : 'Optional'}
          value={form.threshold}
          onChange={(threshold) => change({ threshold })}
        />
      )}
      {problemIn('threshold')}
    </>
  )
}

function ScriptProblem({ code }: { readonly code: string }): ReactNode {
  const problem = useCodeProblem('assertion', withStandIns(code))
  return code !== '' && problem && <Problem>{problem.message}</Problem>
}
