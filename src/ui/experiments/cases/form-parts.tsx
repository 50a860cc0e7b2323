import { Trash2 } from 'lucide-react'
import type { ReactNode } from 'react'
import type { ToolSchema } from '../../../log/request'
import { IconButton } from '../../base/controls/button'
import { Select } from '../../base/controls/fields'
import { ArgumentFields } from '../../base/tools/arguments-form'

interface PartProps {
  readonly title: string
  /** Shown while it has nothing in it. */
  readonly hint?: string | false
  /** The buttons that add to it. */
  readonly actions?: ReactNode
  readonly children: ReactNode
}

/** One part of a case's form. */
export function Part({ title, hint, actions, children }: PartProps): ReactNode {
  return (
    <section className="stack case-part" aria-label={title}>
      <div className="row wrap">
        <h3 className="grow">{title}</h3>
        {actions}
      </div>
      {hint && <small className="muted">{hint}</small>}
      {children}
    </section>
  )
}

export function RemoveButton({ what, onClick }: { what: string; onClick: () => void }): ReactNode {
  return <IconButton icon={Trash2} label={`Remove ${what}`} onClick={onClick} />
}

export interface Call {
  readonly name: string
  readonly input: Record<string, unknown>
}

interface CallProps {
  readonly tools: readonly ToolSchema[]
  readonly value: Call
  readonly onChange: (call: Call) => void
}

/** One of the agent's tools, and a field for each of its arguments. */
export function CallFields({ tools, value: { name, input }, onChange }: CallProps): ReactNode {
  return (
    <>
      <Select
        label="Tool"
        options={[...new Set([...tools.map((tool) => tool.name), name])]}
        value={name}
        onChange={(chosen) => onChange({ name: chosen, input: {} })}
      />
      <div className="case-arguments">
        <ArgumentFields
          key={name}
          parameters={tools.find((tool) => tool.name === name)?.parameters}
          value={input}
          onChange={(changed) => onChange({ name, input: changed })}
        />
      </div>
    </>
  )
}
