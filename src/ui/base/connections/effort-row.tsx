import type { ReactNode } from 'react'
import { valueAt } from '../../../lib/json-path'
import type { Model } from '../../../log/request'
import { effortPath, effortsOf, type ParameterPath } from '../../../providers/parameters'
import { Select } from '../controls/fields'

const DEFAULT = 'Default'

interface EffortProps {
  readonly model: Model
  readonly onChange: (path: ParameterPath, level: string | undefined) => void
}

export function EffortRow({ model, onChange }: EffortProps): ReactNode {
  const path = effortPath(model)
  const effort = String(valueAt(model.params, path) ?? DEFAULT)

  return (
    <div className="heading" title={`Sent as ${path.join('.')}`}>
      <span>Reasoning effort</span>
      <Select
        label="Reasoning effort"
        options={[...new Set([DEFAULT, ...effortsOf(model), effort])]}
        value={effort}
        onChange={(level) => onChange(path, level === DEFAULT ? undefined : level)}
      />
    </div>
  )
}
