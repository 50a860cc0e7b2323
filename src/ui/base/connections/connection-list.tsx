import { Pencil, Trash2 } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Connection } from '../../../formats/connections/saved'
import { IconButton } from '../controls/button'
import { removeConnection, useConnections } from '../stores/connections'
import { attempt } from '../stores/notices'

interface ListProps {
  readonly onEdit: (connection: Connection) => void
}

export function ConnectionList({ onEdit }: ListProps): ReactNode {
  const connections = useConnections((store) => store.connections)
  if (connections.length === 0) return null

  return (
    <ul className="list" aria-label="Your connections">
      {connections.map((connection) => (
        <li key={connection.name} className="row">
          <span className="clip grow">
            {connection.name} <span className="muted">{connection.baseUrl}</span>
          </span>
          <IconButton
            icon={Pencil}
            label={`Edit ${connection.name}`}
            onClick={() => onEdit(connection)}
          />
          <IconButton
            icon={Trash2}
            label={`Remove ${connection.name}`}
            onClick={() => attempt(removeConnection(connection))}
          />
        </li>
      ))}
    </ul>
  )
}

interface UsedProps {
  readonly value: readonly string[]
  readonly onChange: (ids: readonly string[]) => void
}

/** The models that a connection has in the menu, so that a mistyped one can be taken out. */
export function UsedModels({ value, onChange }: UsedProps): ReactNode {
  if (value.length === 0) return null

  return (
    <details>
      <summary className="muted">In the menu: {value.length}</summary>
      <ul>
        {value.map((id) => (
          <li key={id} className="row">
            <span className="clip grow">{id}</span>
            <IconButton
              icon={Trash2}
              label={`Remove ${id}`}
              onClick={() => onChange(value.filter((other) => other !== id))}
            />
          </li>
        ))}
      </ul>
    </details>
  )
}
