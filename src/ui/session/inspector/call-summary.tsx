import { Pencil } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { batchOf } from '../../../agent/state'
import { argumentsOf, argumentsUsed, isSimulated } from '../../../trace/calls'
import { type CallSpan, contentAt, lastOf } from '../../../trace/span'
import { IconButton } from '../../base/controls/button'
import { Editor } from '../../base/controls/editor'
import { SimulatedTag } from '../../base/controls/simulated-tag'
import { TextBlock } from '../../base/controls/text-block'
import { indentJson } from '../../base/format'
import { useIsAttached } from '../../base/stores/attachments'
import { selectSpan, useView } from '../../base/stores/session'
import { isHeld } from '../../base/stores/status'
import { SaveAsMock } from '../agent/tools/save-as-mock'
import { argumentsEdit } from './arguments-edit'
import { Change } from './change'
import { ContentView } from './content-view'
import { EditForm } from './edit-form'
import { WaitingCall } from './waiting-call'

interface CallProps {
  readonly span: CallSpan
}

export function CallSummary({ span }: CallProps): ReactNode {
  const view = useView()
  const { callId, arguments: original } = span.start.data
  const call = batchOf(view.state).find(({ id }) => id === callId)
  const text = argumentsOf(span, view.at)

  return (
    <>
      {call && call.phase !== 'started' && isHeld(view) ? (
        <WaitingCall span={span} />
      ) : (
        <RanCall span={span} />
      )}
      {text !== original && (
        <>
          <Change label="Your change to the arguments" before={original} after={text} />
          <TextBlock label="Original arguments" text={original} />
        </>
      )}
    </>
  )
}

function RanCall({ span }: CallProps): ReactNode {
  const { state, at } = useView()
  const [text, setText] = useState<string>()
  const used = argumentsUsed(span, at)
  const output = lastOf(span, 'tool/output', at)?.data

  if (text !== undefined) {
    return (
      <EditForm
        onlyRerun
        isTyped={text !== indentJson(used)}
        after={span.seq}
        toEdit={() => argumentsEdit(state, span, text)}
        onDone={() => setText(undefined)}
      >
        <h3>Arguments</h3>
        <Editor language="json" label="Arguments" value={text} onChange={setText} />
      </EditForm>
    )
  }

  const open = (): void => {
    selectSpan(span)
    setText(indentJson(used))
  }
  const edit = <IconButton icon={Pencil} label="Edit arguments" onClick={open} />
  return (
    <>
      <TextBlock label="Arguments" text={used} tools={edit} />
      {isSimulated(span, at) && (
        <p className="muted">
          <SimulatedTag /> A model made this result up. The tool did not run.
        </p>
      )}
      <ContentView label="Result" span={span} />
      {output?.console && <TextBlock label="Console" text={output.console.join('\n')} />}
    </>
  )
}

export function CallActions({ span }: CallProps): ReactNode {
  const { at } = useView()
  const isAttached = useIsAttached()
  const isDenied = lastOf(span, 'tool/decision', at)?.data.decision.kind === 'deny'
  const message = contentAt(span, at)
  // A mock stands in for the tool, so it gives what the tool gave, before any hook changed it.
  const result = message?.original ? message : (lastOf(span, 'tool/output', at)?.data ?? message)
  if (!result || isDenied || isAttached) return null

  return <SaveAsMock name={span.start.data.name} text={argumentsUsed(span, at)} output={result} />
}
