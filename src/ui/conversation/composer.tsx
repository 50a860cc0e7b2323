import { ChevronDown } from 'lucide-react'
import { type KeyboardEvent, type ReactNode, useState } from 'react'
import { addInput } from '../../agent/inbox'
import type { Reach } from '../../formats/reach'
import type { Draft } from '../../log/events'
import { beginRounds } from '../../plugins/rounds/state'
import { Button } from '../controls/button'
import { Menu } from '../controls/menu'
import { oneLine } from '../format'
import { showReview } from '../review/review-banner'
import { unreviewedAt } from '../review/unreviewed'
import { inputAtCursor } from '../stores/debugging'
import { attempt } from '../stores/notices'
import { setDraft, usePreferences } from '../stores/screen'
import { useSession } from '../stores/session'
import { currentRecord } from '../stores/sessions'
import { worker } from '../stores/worker'

const NAME_CHARS = 60

/** Safari reports the Enter that ends an IME composition only by this key code. */
const IME_KEY_CODE = 229

interface Mode {
  readonly label: string
  readonly hint: string
  toDraft(text: string): Draft
}

const FOLLOW_UP: Mode = {
  label: 'Follow-up',
  hint: 'Starts a turn of its own',
  toDraft: (text) => addInput('followup', text),
}
const STEER: Mode = {
  label: 'Steer',
  hint: 'Joins the next step',
  toDraft: (text) => addInput('steer', text),
}

const MODES: readonly Mode[] = [
  FOLLOW_UP,
  STEER,
  {
    label: 'Inject context',
    hint: 'Joins the next step, but wakes nothing',
    toDraft: (text) => addInput('inject', text),
  },
  {
    label: 'Peer message',
    hint: 'Waits for the next node of the plan',
    toDraft: (text) => addInput('peer', text),
  },
  {
    label: 'Goal',
    hint: 'Works toward it, round after round',
    toDraft: (text) => beginRounds('goal', text),
  },
  {
    label: 'Ralph loop',
    hint: 'Like a goal, but each round starts afresh',
    toDraft: (text) => beginRounds('ralph', text),
  },
]

const isNeeded = ({ kind }: Reach): boolean => kind === 'model' || kind === 'hook'

export function Composer(): ReactNode {
  const id = useSession((store) => store.id)
  const inTurn = useSession((store) => store.view.state.turn !== undefined)
  const text = usePreferences(({ drafts }) => drafts[id] ?? '')
  const [chosen, choose] = useState<Mode>()
  const mode = chosen ?? (inTurn ? STEER : FOLLOW_UP)

  const send = async (): Promise<void> => {
    if (text.trim() === '') return
    // With no model or a hook that cannot run, the turn would fail and take the message with it.
    if (unreviewedAt(useSession.getState().view.state).some(isNeeded)) return showReview()
    setDraft(id, '')
    choose(undefined)

    if (!currentRecord()?.name) attempt(worker.rename(id, oneLine(text, NAME_CHARS)))
    await inputAtCursor(mode.toDraft(text)).catch((error: unknown) => {
      setDraft(id, text)
      throw error
    })
  }

  const onKeyDown = (event: KeyboardEvent): void => {
    const isComposing = event.nativeEvent.isComposing || event.keyCode === IME_KEY_CODE
    if (event.key !== 'Enter' || event.shiftKey || isComposing) return

    event.preventDefault()
    attempt(send())
  }

  return (
    <div className="composer">
      <textarea
        aria-label="Message"
        placeholder="Message"
        dir="auto"
        value={text}
        onChange={(e) => setDraft(id, e.target.value)}
        onKeyDown={onKeyDown}
      />
      <div className="row">
        <Menu items={MODES.map((item) => ({ ...item, run: () => choose(item) }))}>
          <Button look="quiet" title={mode.hint}>
            {mode.label} <ChevronDown aria-hidden />
          </Button>
        </Menu>
        <Button look="primary" className="push" onClick={() => attempt(send())}>
          Send
        </Button>
      </div>
    </div>
  )
}
