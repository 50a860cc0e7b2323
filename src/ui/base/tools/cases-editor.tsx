import { Plus, Trash2 } from 'lucide-react'
import type { ReactNode } from 'react'
import { Button, IconButton } from '../controls/button'
import { Check, EditorField, type Labelled, TextField } from '../controls/fields'
import { binder } from '../controls/use-fields'
import { type CaseForm, toCaseForm } from './case-form'

export function MockedFields({ label, value, onChange }: Labelled<CaseForm>): ReactNode {
  const bind = binder(value, (changes) => onChange({ ...value, ...changes }))

  return (
    <>
      <EditorField
        label={label}
        hint={value.images && `With ${value.images.length} saved as an image.`}
        {...bind('result')}
      />
      <div className="row wrap options">
        <Check label="It is an error" {...bind('isError')} />
        <TextField type="number" label="Delay, in ms" placeholder="0" {...bind('delayMs')} />
      </div>
    </>
  )
}

export function CasesEditor({
  value: cases,
  onChange,
}: Omit<Labelled<readonly CaseForm[]>, 'label'>): ReactNode {
  return (
    <>
      <div className="heading">
        <span>Mocked results</span>
        <Button look="quiet" icon={Plus} onClick={() => onChange([...cases, toCaseForm({})])}>
          Add a result
        </Button>
      </div>
      <small className="muted">
        The first that fits a call answers it. Several that are used once make a sequence.
      </small>

      {Array.from(cases.entries(), ([place, mocked]) => {
        const replace = (changed: CaseForm): void => onChange(cases.with(place, changed))
        const bind = binder(mocked, (changes) => replace({ ...mocked, ...changes }))

        return (
          <fieldset key={place} className="stack box" aria-label={`Mocked result ${place + 1}`}>
            <div className="row fields">
              <TextField
                label="When the arguments have"
                className="mono"
                placeholder='Any, or such as {"city": "Graz"}'
                {...bind('when')}
              />
              <IconButton
                icon={Trash2}
                label="Remove this result"
                onClick={() => onChange(cases.toSpliced(place, 1))}
              />
            </div>
            <div className="row wrap options">
              <Check label="And no others" {...bind('exact')} />
              <Check label="Use once" {...bind('once')} />
              <Check label="Mark as simulated" {...bind('simulated')} />
            </div>
            <MockedFields label="Give" value={mocked} onChange={replace} />
          </fieldset>
        )
      })}
    </>
  )
}
