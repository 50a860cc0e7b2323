import { Target, X } from 'lucide-react'
import type { ReactNode } from 'react'
import { wakes } from '../../../agent/inbox'
import type { State } from '../../../agent/state'
import { oneLine } from '../../../lib/shorten'
import type { Draft } from '../../../log/events'
import { textOf } from '../../../log/message'
import { roundsSettingsOf } from '../../../plugins/rounds/settings'
import {
  dropGoal,
  isPaused,
  type Policy,
  resumable,
  roundsSlice,
} from '../../../plugins/rounds/state'
import { INPUT_NAMES } from '../../../trace/describe'
import { Button, IconButton } from '../../base/controls/button'
import { inputAtCursor } from '../../base/stores/debugging'
import { attempt } from '../../base/stores/notices'
import { useView } from '../../base/stores/session'

const send = (draft: Draft) => (): void => attempt(inputAtCursor(draft))

/** What is still to come: the inbox, and the rounds toward a goal. */
export function Waiting(): ReactNode {
  const { state } = useView()
  const { items, awake } = state.inbox

  return (
    <>
      <Goals state={state} />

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

function Goals({ state }: { readonly state: State }): ReactNode {
  const rounds = roundsSlice.of(state)
  const { policies } = rounds
  const { maxRounds } = roundsSettingsOf(state)
  const [firstToResume] = resumable(rounds)
  if (policies.length === 0) return null

  return (
    <ul className="waiting" aria-label="Goals">
      {policies.map((policy) => (
        <li key={policy.id} className="row">
          <Target aria-hidden />
          <span className="clip grow" title={policy.goal}>
            <b>{progressOf(policy, maxRounds)}</b> {policy.goal}
          </span>
          {policy === firstToResume && (
            <Button onClick={send({ type: 'round/resume', data: {} })}>Resume rounds</Button>
          )}
          <IconButton icon={X} label="Drop the goal" onClick={send(dropGoal(policy))} />
        </li>
      ))}
    </ul>
  )
}

function progressOf(policy: Policy, maxRounds: number): string {
  const progress = policy.round === 0 ? 'Waiting' : `Round ${policy.round} of ${maxRounds}`
  return isPaused(policy) ? `${progress}, paused` : progress
}
