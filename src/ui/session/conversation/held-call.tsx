import { type KeyboardEvent, type ReactNode, useState } from 'react'
import type { Call } from '../../../agent/state'
import { textContent } from '../../../log/message'
import { isSimulating } from '../../../plugins/simulate'
import { Button } from '../../base/controls/button'
import { Check } from '../../base/controls/fields'
import { changeAgent, editAtCursor, inputAtCursor } from '../../base/stores/debugging'
import { attempt, notify } from '../../base/stores/notices'
import { setDraft, usePreferences } from '../../base/stores/screen'
import { useSession, useView } from '../../base/stores/session'
import { assertSaved } from '../../base/stores/unsaved'

/** What the user can do about a call that waits for them. */
export function HeldCall({ call }: { readonly call: Call }): ReactNode {
  return call.decision?.kind === 'ask' ? <Approval call={call} /> : <ManualResult call={call} />
}

function Approval({ call: { id: callId } }: { readonly call: Call }): ReactNode {
  const answer = (approved: boolean) => (): void =>
    attempt(inputAtCursor({ type: 'approval/answer', data: { callId, approved } }))

  return (
    <div className="row asking">
      <span className="grow">This tool asks before it runs.</span>
      <Button look="primary" onClick={answer(true)}>
        Approve
      </Button>
      <Button onClick={answer(false)}>Deny</Button>
    </div>
  )
}

function ManualResult({ call: { id: callId, name } }: { readonly call: Call }): ReactNode {
  const place = useSession(({ id }) => `${id} ${callId}`)
  const text = usePreferences(({ drafts }) => drafts[place] ?? '')
  const [isError, setIsError] = useState(false)

  const give = async (): Promise<void> => {
    assertSaved()
    await editAtCursor({ kind: 'result', callId, content: textContent(text), isError })
    setDraft(place, '')
  }

  const onKeyDown = ({ key, ctrlKey, metaKey }: KeyboardEvent): void => {
    if (key === 'Enter' && (ctrlKey || metaKey)) attempt(give())
  }

  return (
    <div className="field asking">
      <textarea
        aria-label={`Result of ${name}`}
        placeholder="Type the result"
        dir="auto"
        value={text}
        onChange={(e) => setDraft(place, e.target.value)}
        onKeyDown={onKeyDown}
      />
      <div className="row">
        <Check label="It is an error" value={isError} onChange={setIsError} />
        <Button look="primary" className="push" title="Ctrl+Enter" onClick={() => attempt(give())}>
          Give result
        </Button>
      </div>
      <SimulateOffer callId={callId} />
    </div>
  )
}

function SimulateOffer({ callId }: { readonly callId: string }): ReactNode {
  const isOn = isSimulating(useView().state)

  const simulate = async (): Promise<void> => {
    assertSaved()
    await editAtCursor({ kind: 'simulate', callId })
  }

  const simulateAll = async (): Promise<void> => {
    assertSaved()
    await changeAgent({ simulate: true })
    notify({
      text: 'Results are simulated from now on. The switch is under Advanced in the Agent panel.',
    })
  }

  return (
    <div className="row wrap">
      <Button onClick={() => attempt(simulate())}>Simulate this result</Button>
      {!isOn && <Button onClick={() => attempt(simulateAll())}>Simulate all</Button>}
      <small className="muted">A model makes it up, in one request.</small>
    </div>
  )
}
