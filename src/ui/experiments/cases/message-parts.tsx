import { ArrowUp, Plus } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import {
  type CaseShape,
  namesOf,
  withTurn,
  withUser,
} from '../../../experiments/workbench/case-fields'
import { withKey } from '../../../experiments/workbench/column-settings'
import { DEFAULT_MAX_TURNS, type LongCase, type SimulatedUser } from '../../../formats/case'
import { asText } from '../../../tools/output'
import { Button, IconButton } from '../../base/controls/button'
import { Editor } from '../../base/controls/editor'
import { EditorField, TextField } from '../../base/controls/fields'
import { readNumber } from '../../base/format'
import { Part, RemoveButton } from './form-parts'

interface PartProps {
  readonly long: LongCase
  readonly shape: CaseShape
  readonly change: (changes: Partial<LongCase>) => void
}

export function VariablesPart({ long, shape, change }: PartProps): ReactNode {
  const { vars } = long
  const [added, setAdded] = useState<string>()
  const names = namesOf(long, shape)
  const name = added?.trim()

  const add = (): void => {
    if (name && !Object.hasOwn(vars, name)) change({ vars: { ...vars, [name]: '' } })
    setAdded(undefined)
  }
  const actions = (
    <Button look="quiet" icon={Plus} onClick={() => setAdded('')}>
      Variable
    </Button>
  )

  return (
    <Part
      title="Variables"
      hint={names.length === 0 && 'Each fills its {{name}}.'}
      actions={actions}
    >
      {names.map((own) => (
        <div key={own} className="case-entry">
          <span className="muted clip" title={own}>
            {own}
          </span>
          <Editor
            label={own}
            value={asText(vars[own] ?? '')}
            onChange={(text) => change({ vars: { ...vars, [own]: text } })}
          />
          {Object.hasOwn(vars, own) && (
            <RemoveButton
              what={own}
              onClick={() => change({ vars: withKey(vars, own, undefined) })}
            />
          )}
        </div>
      ))}
      {added !== undefined && (
        <div className="row fields">
          <TextField
            autoFocus
            label="Name of the new variable"
            value={added}
            onChange={setAdded}
            onKeyDown={({ key }) => key === 'Enter' && add()}
          />
          <Button onClick={add}>Add</Button>
        </div>
      )}
    </Part>
  )
}

export function TurnsPart({ long, shape, change }: PartProps): ReactNode {
  const { turns = [] } = long
  const setTurns = (to: string[]): void => change({ turns: to.length > 0 ? to : undefined })

  const add = (): void => change(withTurn(long, shape))
  const actions = (
    <Button look="quiet" icon={Plus} onClick={add}>
      Turn
    </Button>
  )

  return (
    <Part
      title="Turns"
      hint={turns.length === 0 && 'Messages that are sent one by one, whatever the agent replies.'}
      actions={actions}
    >
      {Array.from(turns.entries(), ([place, text]) => (
        <div key={place} className="case-entry">
          <span className="muted">Turn {place + 1}</span>
          <Editor
            label={`Turn ${place + 1}`}
            value={text}
            onChange={(typed) => setTurns(turns.with(place, typed))}
          />
          <div className="row">
            <IconButton
              icon={ArrowUp}
              label={`Move turn ${place + 1} up`}
              disabled={place === 0}
              onClick={() => setTurns(turns.toSpliced(place, 1).toSpliced(place - 1, 0, text))}
            />
            <RemoveButton
              what={`turn ${place + 1}`}
              onClick={() => setTurns(turns.toSpliced(place, 1))}
            />
          </div>
        </div>
      ))}
    </Part>
  )
}

export function UserPart({ long, shape, change }: PartProps): ReactNode {
  const { user } = long

  const add = (): void => change(withUser(long, shape))
  const setUser = (changes: Partial<SimulatedUser>): void =>
    change({ user: user && { ...user, ...changes } })
  const setModel = (id: string): void => {
    const model = withKey(user?.model, 'id', id.trim() || undefined)
    setUser({ model: Object.keys(model).length > 0 ? model : undefined })
  }

  const actions = user ? (
    <RemoveButton what="the simulated user" onClick={() => change({ user: undefined })} />
  ) : (
    <Button look="quiet" icon={Plus} onClick={add}>
      Simulated user
    </Button>
  )

  return (
    <Part
      title="Simulated user"
      hint={!user && 'A model goes on with the conversation until its goal is met.'}
      actions={actions}
    >
      {user && (
        <>
          <EditorField
            label="Goal"
            hint="What they want, know and are like. They see the replies, and no tool calls."
            value={user.goal}
            onChange={(goal) => setUser({ goal })}
          />
          <div className="row fields">
            <TextField
              type="number"
              min={1}
              label="Most messages"
              placeholder={String(DEFAULT_MAX_TURNS)}
              value={String(user.maxTurns ?? '')}
              onChange={(text) => setUser({ maxTurns: readNumber(text) })}
            />
            <TextField
              label="Model, on the judge's connection"
              placeholder="The judge's"
              value={asText(user.model?.id ?? '')}
              onChange={setModel}
            />
          </div>
        </>
      )}
    </Part>
  )
}
