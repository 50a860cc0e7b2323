import { type ReactNode, useEffect, useEffectEvent, useState } from 'react'
import type { Connection } from '../../../formats/connections/saved'
import { messageOf } from '../../../lib/errors'
import { count } from '../../../lib/numbers'
import { Dialog } from '../controls/dialog'
import { Problem } from '../controls/problem'
import { useConnections } from '../stores/connections'
import { attempt } from '../stores/notices'
import { closeDialog } from '../stores/screen'
import { listModels } from './list-models'

const MAX_SHOWN = 50

interface PickProps {
  readonly onPick: (connection: Connection, id: string) => Promise<void>
}

export function AllModelsDialog({ onPick }: PickProps): ReactNode {
  const connections = useConnections((store) => store.connections)
  const [typed, setTyped] = useState('')

  return (
    <Dialog
      title="All models"
      description="What each connection's server lists. Any name can be typed."
    >
      <input
        type="search"
        aria-label="Find a model"
        placeholder="Find a model"
        value={typed}
        onChange={(e) => setTyped(e.target.value)}
      />
      {connections.map((connection) => (
        <ModelList key={connection.name} {...{ connection, onPick }} query={typed.trim()} />
      ))}
    </Dialog>
  )
}

interface ListProps extends PickProps {
  readonly connection: Connection
  readonly query: string
}

function ModelList({ connection, query, onPick }: ListProps): ReactNode {
  const { name, used, listed } = connection
  const [asked, setAsked] = useState<{ problem?: string }>()

  const refresh = useEffectEvent(() => listModels(connection))

  useEffect(() => {
    refresh().then(
      () => setAsked({}),
      (error) => setAsked({ problem: messageOf(error) }),
    )
  }, [])

  const all = [...new Set([...used, ...listed])]
  const words = query.toLowerCase().split(/\s+/)
  const found = all.filter((id) => words.every((word) => id.toLowerCase().includes(word)))

  const row = (id: string, label = id): ReactNode => {
    const pick = (): void => {
      closeDialog()
      attempt(onPick(connection, id))
    }

    return (
      <li key={id} className="row entry">
        <button type="button" className="row grow" onClick={pick}>
          <span className="clip">{label}</span>
        </button>
      </li>
    )
  }

  return (
    <section className="list" aria-label={name}>
      <div className="heading">
        <span>{name}</span>
        <small className="muted">{asked ? count(all.length, 'model') : 'Asking…'}</small>
      </div>
      <ul className="model-list">
        {found.slice(0, MAX_SHOWN).map((id) => row(id))}
        {query && !all.includes(query) && row(query, `Use the name “${query}”`)}
      </ul>
      {found.length > MAX_SHOWN && (
        <small className="muted">And {found.length - MAX_SHOWN} more. Type to find them.</small>
      )}
      {asked?.problem && <Problem>{asked.problem}</Problem>}
    </section>
  )
}
