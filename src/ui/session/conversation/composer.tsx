import { ImagePlus } from 'lucide-react'
import { type KeyboardEvent, type ReactNode, type SyntheticEvent, useState } from 'react'
import { addInput } from '../../../agent/inbox'
import type { Permission } from '../../../formats/permissions'
import { nameFrom } from '../../../formats/session-name'
import type { Draft } from '../../../log/events'
import { IMAGE_TYPES, type Image, type InputKind } from '../../../log/message'
import { beginRounds } from '../../../plugins/rounds/state'
import { Button } from '../../base/controls/button'
import { FileButton } from '../../base/controls/file-button'
import { MenuButton } from '../../base/controls/menu'
import { showReview } from '../../base/review/review-banner'
import { unreviewedAt } from '../../base/review/unreviewed'
import { useIsAtEndOfRun, useIsAttached } from '../../base/stores/attachments'
import { inputAtCursor } from '../../base/stores/debugging'
import { attempt } from '../../base/stores/notices'
import { setDraft, usePreferences } from '../../base/stores/screen'
import { useSession } from '../../base/stores/session'
import { currentRecord } from '../../base/stores/sessions'
import { assertSaved } from '../../base/stores/unsaved'
import { worker } from '../../base/stores/worker'
import { Attachments, attach, setAttachments, useAttachments } from './attachments'
import { followEnd } from './opened'

/** Safari reports the Enter that ends an IME composition only by this key code. */
const IME_KEY_CODE = 229

interface Mode {
  readonly label: string
  readonly hint: string
  /** A goal is repeated in each round's prompt, which has only text. */
  readonly textOnly?: boolean
  toDraft(text: string, images: readonly Image[]): Draft
}

const asInput =
  (kind: InputKind): Mode['toDraft'] =>
  (text, images) =>
    addInput(kind, text, { kind: 'user' }, images)

const FOLLOW_UP: Mode = {
  label: 'Follow-up',
  hint: 'Starts a turn of its own',
  toDraft: asInput('followup'),
}
const STEER: Mode = {
  label: 'Steer',
  hint: 'Joins the next step',
  toDraft: asInput('steer'),
}

const MODES: readonly Mode[] = [
  FOLLOW_UP,
  STEER,
  {
    label: 'Inject context',
    hint: 'Joins the next step, but wakes nothing',
    toDraft: asInput('inject'),
  },
  {
    label: 'Peer message',
    hint: 'Waits for the next node of the plan',
    toDraft: asInput('peer'),
  },
  {
    label: 'Goal',
    hint: 'Works toward it, round after round',
    textOnly: true,
    toDraft: (text) => beginRounds('goal', text),
  },
  {
    label: 'Ralph loop',
    hint: 'Like a goal, but each round starts afresh',
    textOnly: true,
    toDraft: (text) => beginRounds('ralph', text),
  },
]

const isNeeded = ({ kind }: Permission): boolean => kind === 'model' || kind === 'hook'

/** Text copied from an office program comes with a picture of itself, which is not wanted. */
function takeImages(event: SyntheticEvent, { files, types }: DataTransfer): void {
  const images = [...files].filter(({ type }) => type.startsWith('image/'))
  if (images.length === 0 || types.includes('text/plain')) return

  event.preventDefault()
  for (const file of images) attempt(attach(file))
}

export function Composer(): ReactNode {
  const id = useSession((store) => store.id)
  const inTurn = useSession((store) => store.view.state.turn !== undefined)
  const text = usePreferences(({ drafts }) => drafts[id] ?? '')
  const images = useAttachments()
  const [chosen, choose] = useState<Mode>()
  // An attached agent decides where its turns begin, so a message can only join its next request.
  const isAttached = useIsAttached()
  const mode = isAttached ? STEER : (chosen ?? (inTurn ? STEER : FOLLOW_UP))
  const isOver = useIsAtEndOfRun()

  const send = async (): Promise<void> => {
    if (text.trim() === '' && images.length === 0) return
    if (mode.textOnly && images.length > 0)
      throw new Error('A goal cannot have images. Send them in a message first.')
    // With no model or a hook that cannot run, the turn would fail and take the message with it.
    if (!isAttached && unreviewedAt(useSession.getState().view.state).some(isNeeded))
      return showReview()
    assertSaved()

    setDraft(id, '')
    setAttachments(id, [])
    choose(undefined)
    followEnd()

    if (!currentRecord()?.name) attempt(worker.rename(id, nameFrom(text)))
    await inputAtCursor(mode.toDraft(text, images)).catch((error: unknown) => {
      setDraft(id, text)
      setAttachments(id, images)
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
        placeholder={isOver ? 'This run has ended. Step back to add a message.' : 'Message'}
        disabled={isOver}
        dir="auto"
        value={text}
        onChange={(e) => setDraft(id, e.target.value)}
        onKeyDown={onKeyDown}
        onPaste={(event) => takeImages(event, event.clipboardData)}
        onDrop={(event) => takeImages(event, event.dataTransfer)}
      />
      <Attachments />
      <div className="row">
        {isAttached ? (
          !isOver && <small className="muted">Joins your agent's next request</small>
        ) : (
          <MenuButton
            items={MODES.map((item) => ({ ...item, run: () => choose(item) }))}
            look="quiet"
            title={mode.hint}
          >
            {mode.label}
          </MenuButton>
        )}
        <FileButton
          look="quiet"
          icon={ImagePlus}
          className="icon push"
          aria-label="Attach an image"
          title="Attach an image"
          disabled={isOver}
          accept={IMAGE_TYPES.join()}
          onFile={attach}
        />
        <Button look="primary" disabled={isOver} onClick={() => attempt(send())}>
          Send
        </Button>
      </div>
    </div>
  )
}
