import { Trash2 } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { Mock } from '../../../formats/mocks'
import { isRecord, stringifyJson } from '../../../lib/json'
import { oneLine } from '../../../lib/shorten'
import { asText } from '../../../tools/output'
import { IconButton } from '../../base/controls/button'
import { Check, EditorField } from '../../base/controls/fields'
import { SimulatedTag } from '../../base/controls/simulated-tag'
import { notify } from '../../base/stores/notices'
import { LiveJson } from '../live-field'
import { changeLater, type Editing } from '../use-experiment'

/** The results that were typed or recorded for calls that would wait for a person. */
export function MockList({ id, experiment: { mocks = [] }, change }: Editing): ReactNode {
  const [opened, setOpened] = useState<number>()
  if (mocks.length === 0) return null

  const remove = (mock: Mock, place: number): void => {
    const undo = (): Promise<void> =>
      changeLater(id, (now) => ({ mocks: (now.mocks ?? []).toSpliced(place, 0, mock) }))

    setOpened(undefined)
    change({ mocks: mocks.length > 1 ? mocks.toSpliced(place, 1) : undefined })
    notify({ text: `Removed a result of ${mock.tool}.`, undo })
  }

  return (
    <section className="stack setup-section" aria-label="Saved results">
      <h3>Saved results</h3>
      <small className="muted">
        Each answers calls that would wait for you, in every column. Runs that used one run again
        when it changes.
      </small>
      <ul className="entries">
        {Array.from(mocks.entries(), ([place, mock]) => (
          <li key={place}>
            <div className="row entry">
              <button
                type="button"
                className="row grow"
                aria-expanded={place === opened}
                onClick={() => setOpened(place === opened ? undefined : place)}
              >
                <code className="clip">{callOf(mock)}</code>
                {mock.simulated && <SimulatedTag />}
                <span className="muted clip grow">{oneLine(asText(mock.result))}</span>
              </button>
              <IconButton
                icon={Trash2}
                label={`Remove the result of ${callOf(mock)}`}
                onClick={() => remove(mock, place)}
              />
            </div>
            {place === opened && (
              <MockFields
                mock={mock}
                onChange={(changes) =>
                  change({ mocks: mocks.with(place, { ...mock, ...changes }) })
                }
              />
            )}
          </li>
        ))}
      </ul>
    </section>
  )
}

function callOf({ tool, when }: Mock): string {
  return `${tool} ${when ? oneLine(stringifyJson(when), 80) : '(any call)'}`
}

interface FieldsProps {
  readonly mock: Mock
  readonly onChange: (changes: Partial<Mock>) => void
}

function MockFields({ mock, onChange }: FieldsProps): ReactNode {
  const setWhen = (when: unknown): void => {
    if (when !== undefined && !isRecord(when))
      throw new Error('Write an object, such as {"city": "Graz"}, or nothing for any call.')
    onChange({ when })
  }

  return (
    <div className="stack box">
      <EditorField
        label="Result"
        value={asText(mock.result)}
        onChange={(result) => onChange({ result })}
      />
      <Check
        label="It is an error"
        value={mock.isError ?? false}
        onChange={(on) => onChange({ isError: on || undefined })}
      />
      <Check
        label="Mark as simulated"
        value={mock.simulated ?? false}
        onChange={(on) => onChange({ simulated: on || undefined })}
      />
      <LiveJson label="When the arguments have" value={mock.when} onChange={setWhen} />
      <Check
        label="And no others"
        value={mock.exact ?? false}
        onChange={(on) => onChange({ exact: on || undefined })}
      />
    </div>
  )
}
