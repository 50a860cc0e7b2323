import { type ReactNode, useState } from 'react'
import { flushSync } from 'react-dom'
import { batchOf } from '../../../agent/state'
import { controls } from '../../../debugger/state'
import { parseArguments, sameJson } from '../../../lib/json'
import type { Decision } from '../../../log/events'
import { argumentsOf } from '../../../trace/calls'
import type { CallSpan } from '../../../trace/span'
import { Button } from '../../base/controls/button'
import { Editor } from '../../base/controls/editor'
import { useProblem } from '../../base/controls/problem'
import { useTypedOver } from '../../base/controls/use-typed-over'
import { indentJson } from '../../base/format'
import { editAtCursor, run } from '../../base/stores/debugging'
import { useView } from '../../base/stores/session'
import { useUnsavedEdit } from '../../base/stores/unsaved'
import { argumentsEdit } from './arguments-edit'
import { ContentEditor } from './content-editor'

/** A call that has not run yet: its arguments can be changed, or it can be answered or skipped. */
export function WaitingCall({ span }: { readonly span: CallSpan }): ReactNode {
  const { state, at } = useView()
  const { callId } = span.start.data
  const saved = argumentsOf(span, at)
  const [typed, setTyped] = useTypedOver(saved)
  const text = typed ?? indentJson(saved)
  const [isSent, setIsSent] = useState(false)
  const [answering, setAnswering] = useState(false)
  const [problem, guard] = useProblem(saved)

  const decision = batchOf(state).find(({ id }) => id === callId)?.decision
  const isChanged = text !== saved && !sameJson(parseArguments(text), parseArguments(saved))
  const isUnsaved = isChanged && !isSent

  useUnsavedEdit(isUnsaved && !answering, {
    place: 'inspector',
    name: 'the Inspector',
    onDiscard: () => guard(() => setTyped(undefined)),
  })

  const type = (next: string): void => {
    setTyped(next)
    setIsSent(false)
    void guard(() => argumentsEdit(state, span, next))
  }

  const save = async (): Promise<void> => {
    if (!isUnsaved) return
    const edit = argumentsEdit(state, span, text)

    flushSync(() => setIsSent(true))
    await editAtCursor(edit).catch((error: unknown) => {
      setIsSent(false)
      throw error
    })
  }

  const runCall = async (): Promise<void> => {
    await save()
    run(controls.step)
  }

  const discard = (): void => flushSync(() => setTyped(undefined))

  const skip = (): Promise<void> => {
    discard()
    return editAtCursor({ kind: 'skip', callId })
  }

  if (answering) {
    return (
      <ContentEditor
        label="Result"
        message={{ content: [], isError: false }}
        toEdit={({ content, isError }) => ({ kind: 'result', callId, content, isError })}
        onDone={() => setAnswering(false)}
      />
    )
  }

  return (
    <>
      <p className="muted">{noteOn(decision)}</p>
      <h3>Arguments</h3>
      <Editor
        language="json"
        label="Arguments"
        value={text}
        onChange={type}
        // In the past a change makes a fork, which a click elsewhere should not do.
        onBlur={() => at === Infinity && guard(save)}
      />
      <div className="row wrap">
        <Button
          look="primary"
          disabled={decision?.kind === 'ask' || decision?.kind === 'wait'}
          onClick={() => guard(runCall)}
        >
          {batchOf(state).length > 1 ? 'Run batch' : 'Run call'}
        </Button>
        <Button onClick={() => setAnswering(true)}>Answer myself</Button>
        <Button onClick={() => guard(skip)}>Skip</Button>
        {isUnsaved && (at !== Infinity || problem) && (
          <Button look="quiet" onClick={() => guard(discard)}>
            Cancel
          </Button>
        )}
      </div>
      {problem}
    </>
  )
}

function noteOn(decision: Decision | undefined): string {
  const isSimulated = decision?.kind === 'answer' && decision.simulated
  return isSimulated
    ? 'A model has made up the result. The tool will not run.'
    : NOTES[decision?.kind ?? 'allow']
}

const NOTES = {
  allow: 'Not run yet. Change the arguments, or answer in its place.',
  ask: 'This tool asks before it runs. Approve or deny it in the conversation.',
  wait: 'This tool is manual. Type its result in the conversation.',
  deny: 'Skipped. The model will be told so.',
  answer: 'Answered by you. The tool will not run.',
  simulate: 'A model will make up the result. The tool will not run.',
}
