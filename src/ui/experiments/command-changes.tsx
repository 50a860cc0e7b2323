import { Plus, X } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Replacement } from '../../formats/experiment-file'
import { Button, IconButton } from '../base/controls/button'
import { EditorField } from '../base/controls/fields'
import { useLiveText } from './live-field'

interface ReplacementsProps {
  readonly list: readonly Replacement[]
  readonly onChange: (list: Replacement[] | undefined) => void
}

export function Replacements({ list, onChange }: ReplacementsProps): ReactNode {
  return (
    <>
      {Array.from(list.entries(), ([place, replacement]) => (
        <div key={place} className="stack setting">
          <ReplacementFields
            value={replacement}
            onChange={(changed) => onChange(list.with(place, changed))}
          />
          <IconButton
            icon={X}
            label={`Remove replacement ${place + 1}`}
            className="icon unset"
            onClick={() => onChange(list.length > 1 ? list.toSpliced(place, 1) : undefined)}
          />
        </div>
      ))}
      <Button
        icon={Plus}
        look="quiet"
        title="In the system prompts and tool descriptions of every request"
        onClick={() => onChange([...list, { find: 'The text to find', with: '' }])}
      >
        Replace a text
      </Button>
    </>
  )
}

interface FieldsProps {
  readonly value: Replacement
  readonly onChange: (value: Replacement) => void
}

function ReplacementFields({ value, onChange }: FieldsProps): ReactNode {
  const setFind = (find: string): void => onChange({ ...value, find })
  const { problem, reset, ...find } = useLiveText(value.find, setFind, 'Find')

  return (
    <>
      <EditorField label="Find" {...find} />
      {problem}
      {value.in && (
        <small className="muted">
          Only in{' '}
          {value.in === 'system'
            ? 'system prompts'
            : value.in.replace('tool:', 'the description of ')}
          .
        </small>
      )}
      {value.wildcards && (
        <small className="muted">{'{{1}}'} and the like stand for any text.</small>
      )}
      <EditorField
        label="Replace with"
        value={value.with}
        onChange={(text) => onChange({ ...value, with: text })}
      />
    </>
  )
}
