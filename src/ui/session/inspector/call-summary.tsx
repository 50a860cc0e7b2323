import { Pencil } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { patternsIn } from '../../../agent/schema'
import { batchOf, type State } from '../../../agent/state'
import { checkArguments } from '../../../agent/tool'
import type { Edit } from '../../../debugger/edits'
import { controls } from '../../../debugger/state'
import { parseArguments, sameJson } from '../../../lib/json'
import { argumentsOf, argumentsUsed } from '../../../trace/calls'
import { type CallSpan, contentAt, lastOf } from '../../../trace/span'
import { Button, IconButton } from '../../base/controls/button'
import { Editor } from '../../base/controls/editor'
import { useProblem } from '../../base/controls/problem'
import { TextBlock } from '../../base/controls/text-block'
import { indentJson } from '../../base/format'
import { editAtCursor, inputAtCursor } from '../../base/stores/debugging'
import { select, useView } from '../../base/stores/session'
import { isHeld } from '../../base/stores/status'
import { useUnsavedEdit } from '../../base/stores/unsaved'
import { SaveAsMock } from '../agent/tools/save-as-mock'
import { ContentEditor } from './content-editor'
import { ContentView } from './content-view'
import { EditForm } from './edit-form'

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
        <WaitingCall key={text} span={span} />
      ) : (
        <RanCall span={span} />
      )}
      {text !== original && <TextBlock label="Original arguments" text={indentJson(original)} />}
    </>
  )
}

/** Throws unless the text is JSON that the tool's schema accepts. */
function argumentsEdit({ header }: State, span: CallSpan, text: string): Edit {
  const { callId, name } = span.start.data
  const compact = JSON.stringify(JSON.parse(text))
  const tool = header?.tools.find((schema) => schema.name === name)
  // A pattern could hang the page, so a schema that has one is left to the loop.
  const problem = tool && patternsIn(tool.parameters).length === 0 && checkArguments(tool, compact)

  if (problem) throw new Error(problem)
  return { kind: 'arguments', callId, text: compact }
}

function WaitingCall({ span }: CallProps): ReactNode {
  const { state, at } = useView()
  const { callId } = span.start.data
  const saved = argumentsOf(span, at)
  const [text, setText] = useState(() => indentJson(saved))
  const [answering, setAnswering] = useState(false)
  const [problem, guard] = useProblem()

  const decision = batchOf(state).find(({ id }) => id === callId)?.decision
  const isChanged = text !== saved && !sameJson(parseArguments(text), parseArguments(saved))
  const save = (): Promise<void> => editAtCursor(argumentsEdit(state, span, text))

  // In the present, arguments that can be used are saved as the editor loses the focus.
  useUnsavedEdit(isChanged && (at !== Infinity || Boolean(problem)))

  const type = (typed: string): void => {
    setText(typed)
    void guard(() => argumentsEdit(state, span, typed))
  }

  const runCall = async (): Promise<void> => {
    if (isChanged) await save()
    select(undefined)
    await inputAtCursor(controls.step)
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
      <p className="muted">{NOTES[decision?.kind ?? 'allow']}</p>
      <h3>Arguments</h3>
      <Editor
        language="json"
        label="Arguments"
        value={text}
        onChange={type}
        onBlur={() => at === Infinity && isChanged && guard(save)}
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
        <Button onClick={() => guard(() => editAtCursor({ kind: 'skip', callId }))}>Skip</Button>
      </div>
      {problem}
    </>
  )
}

const NOTES = {
  allow: 'Not run yet. Change the arguments, or answer in its place.',
  ask: 'This tool asks before it runs. Approve or deny it in the conversation.',
  wait: 'This tool is manual. Type its result in the conversation.',
  deny: 'Skipped. The model will be told so.',
  answer: 'Answered by you. The tool will not run.',
}

function RanCall({ span }: CallProps): ReactNode {
  const { state, at } = useView()
  const [text, setText] = useState<string>()
  const decision = lastOf(span, 'tool/decision', at)?.data.decision
  const used = argumentsUsed(span, at)

  const output = lastOf(span, 'tool/output', at)?.data
  const message = contentAt(span, at)
  // A mock stands in for the tool, so it gives what the tool gave, before any hook changed it.
  const result = message?.original ? message : (output ?? message)

  if (text !== undefined) {
    return (
      <EditForm
        onlyRerun
        after={span.seq}
        toEdit={() => argumentsEdit(state, span, text)}
        onDone={() => setText(undefined)}
      >
        <h3>Arguments</h3>
        <Editor language="json" label="Arguments" value={text} onChange={setText} />
      </EditForm>
    )
  }

  const edit = (
    <IconButton icon={Pencil} label="Edit arguments" onClick={() => setText(indentJson(used))} />
  )
  return (
    <>
      <TextBlock label="Arguments" text={indentJson(used)} exact={used} tools={edit} />
      <ContentView label="Result" span={span} />
      {output?.console && <TextBlock label="Console" text={output.console.join('\n')} />}
      {result && decision?.kind !== 'deny' && (
        <SaveAsMock name={span.start.data.name} text={used} output={result} />
      )}
    </>
  )
}
