import type { ReactNode } from 'react'
import { type MenuItem, MoreMenu } from './menu'

interface EntryRowProps {
  readonly name: string
  readonly note?: string
  readonly isOn: boolean
  readonly actions?: readonly MenuItem[]
  readonly onSwitch: (on: boolean) => void
  readonly onOpen: () => void
  readonly children?: ReactNode
}

/** A tool or a hook, in a list of them. */
export function EntryRow({
  name,
  note,
  isOn,
  actions,
  onSwitch,
  onOpen,
  children,
}: EntryRowProps): ReactNode {
  return (
    <li>
      <div className="row entry" data-on={isOn}>
        <input
          type="checkbox"
          aria-label={`Use ${name}`}
          checked={isOn}
          onChange={(e) => onSwitch(e.target.checked)}
        />
        <button type="button" className="row grow" aria-label={`Edit ${name}`} onClick={onOpen}>
          <code className="clip">{name}</code>
        </button>
        <small className="muted">{note}</small>
        {actions && <MoreMenu items={actions} label={`Actions for ${name}`} />}
      </div>
      {children}
    </li>
  )
}
