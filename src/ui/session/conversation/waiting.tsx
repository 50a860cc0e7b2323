import { Target, X } from 'lucide-react'
import type { ReactNode } from 'react'
import { wakes } from '../../../agent/inbox'
import type { Draft } from '../../../log/events'
import { textOf } from '../../../log/message'
import { roundsSettingsOf } from '../../../plugins/rounds/settings'
import { roundsSlice } from '../../../plugins/rounds/state'
import { INPUT_NAMES } from '../../../trace/describe'
import { Button, IconButton } from '../../base/controls/button'
import { oneLine } from '../../base/format'
import { inputAtCursor } from '../../base/stores/debugging'
import { attempt } from '../../base/stores/notices'
import { useView } from '../../base/stores/session'

const send = (draft: Draft) => (): void => attempt(inputAtCursor(draft))

/** What is still to come: the inbox, and the rounds toward a goal. */
export function Waiting(): ReactNode {
  const { state } = useView()
  const { items, awake } = state.inbox
  const { policy } = roundsSlice.of(state)

  return (
    <>
      {policy && (
        <div className="waiting row">
          <Target aria-hidden />
          <span className="clip grow" title={policy.goal}>
            <b>
              Round {policy.round} of {roundsSettingsOf(state).maxRounds}
              {policy.paused && ', paused'}
            </b>{' '}
            {policy.goal}
          </span>
          {policy.paused && (
            <Button onClick={send({ type: 'round/resume', data: {} })}>Resume rounds</Button>
          )}
          <IconButton
            icon={X}
            label="Drop the goal"
            onClick={send({ type: 'round/end', data: { outcome: 'dropped', note: '' } })}
          />
        </div>
      )}

      {items.length > 0 && (
        <ul className="waiting" aria-label="Inbox">
          {items.map(({ id, kind, message }) => (
            <li key={id} className="row">
              <span className="clip grow">
                <b>{INPUT_NAMES[kind]}</b> {oneLine(textOf(message.content))}
              </span>
              <IconButton
                icon={X}
                label="Remove"
                onClick={send({ type: 'inbox/remove', data: { id } })}
              />
            </li>
          ))}
          {!awake && items.some(wakes) && (
            <li className="row">
              <span className="grow">Parked until your next message.</span>
              <Button onClick={send({ type: 'inbox/wake', data: {} })}>Run now</Button>
            </li>
          )}
        </ul>
      )}
    </>
  )
}
