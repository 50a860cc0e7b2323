import { type ReactNode, useState } from 'react'
import { variantsOf } from '../../../experiments/versions'
import { asEdited, readLong } from '../../../experiments/workbench/case-fields'
import { agentOf } from '../../../experiments/workbench/column-settings'
import { type Case, type LongCase, scriptOf } from '../../../formats/case'
import { readCaseHistory } from '../../../formats/case-history'
import type { Experiment } from '../../../formats/experiment-file'
import { isRecord } from '../../../lib/json'
import type { ToolSchema } from '../../../log/request'
import { resolve } from '../../../tools/entries'
import { Dialog, DialogFoot } from '../../base/controls/dialog'
import { EditorField, TextField } from '../../base/controls/fields'
import { useFields } from '../../base/controls/use-fields'
import { readJson, toJson } from '../../base/format'
import { closeDialog, showDialog } from '../../base/stores/screen'
import { useWorkbench } from '../use-experiment'
import { currentCases, replaceCase } from './case-changes'
import { focusCase } from './case-focus'
import { currentShape } from './current-shape'
import { Part } from './form-parts'
import { HistoryPart } from './history-part'
import { TurnsPart, UserPart, VariablesPart } from './message-parts'
import { MocksPart } from './mocks-part'
import { useOwnAssertions } from './use-own-assertions'

/** Opens a case of the experiment on screen, to edit all of it. */
export function editCase(row: number): void {
  const written = currentCases()[row] ?? {}
  const long = readLong(written)
  const experiment = useWorkbench.getState().editing?.experiment
  if (!experiment) return

  showDialog(
    typeof long === 'string' ? (
      <UnreadableDialog {...{ row, written }} problem={long} />
    ) : (
      <CaseDialog {...{ experiment, row, written }} opened={long} />
    ),
  )
}

function save(row: number, written: Case): void {
  replaceCase(row, written)
  closeDialog()
  focusCase(row, 'menu')
}

function toolsOf(experiment: Experiment): ToolSchema[] {
  const entries = variantsOf(experiment).flatMap((variant) => {
    const agent = agentOf(experiment, variant)
    return typeof agent === 'string' ? [] : agent.tools
  })
  return [...new Map(entries.map((entry) => [entry.name, resolve(entry)])).values()]
}

interface OpenedCase {
  readonly row: number
  readonly written: Case
}

interface DialogProps extends OpenedCase {
  readonly experiment: Experiment
  readonly opened: LongCase
}

function CaseDialog({ experiment, row, written, opened }: DialogProps): ReactNode {
  const { values: long, isDirty, change } = useFields(() => opened)
  const [tools] = useState(() => toolsOf(experiment))
  const [tags, setTags] = useState(opened.tags?.join(', ') ?? '')
  const shape = currentShape(experiment)
  const parts = { long, shape, change }
  const { history = [], mocks = [], assert = [] } = long
  const [assertionList, assertComplete] = useOwnAssertions(assert, (to) => change({ assert: to }))

  const typeTags = (text: string): void => {
    setTags(text)
    change({ tags: [...new Set(text.split(',').map((tag) => tag.trim()))].filter(Boolean) })
  }

  const submit = (): void => {
    const edited = asEdited(written, long)

    assertComplete()
    readCaseHistory(scriptOf(edited).history ?? [])
    save(row, isDirty ? edited : written)
  }

  return (
    <Dialog
      title={`Case ${row + 1}`}
      description="What it sends, and how its answers are checked."
      size="medium"
      isDirty={isDirty}
    >
      <VariablesPart {...parts} />
      {(shape.takesConversations || history.length > 0) && (
        <HistoryPart tools={tools} value={history} onChange={(to) => change({ history: to })} />
      )}
      {(shape.takesConversations || long.turns) && <TurnsPart {...parts} />}
      {(shape.takesConversations || long.user) && <UserPart {...parts} />}
      <Part
        title="Assertions"
        hint={assert.length === 0 && "They hold on top of the experiment's."}
      >
        {assertionList}
      </Part>
      {(!experiment.command || mocks.length > 0) && (
        <MocksPart tools={tools} value={mocks} onChange={(to) => change({ mocks: to })} />
      )}
      <Part title="Labels">
        <div className="row fields">
          <TextField
            label="Description"
            value={long.description ?? ''}
            onChange={(description) => change({ description })}
          />
          <TextField label="Tags" placeholder="policy, amounts" value={tags} onChange={typeTags} />
        </div>
      </Part>
      <DialogFoot action="Save" onAction={submit} />
    </Dialog>
  )
}

/** A file can hold a case that no form can show. */
function UnreadableDialog({ row, written, problem }: OpenedCase & { problem: string }): ReactNode {
  const [text, setText] = useState(() => toJson(written))

  const submit = (): void => {
    const edited = readJson('The case', text)
    if (!isRecord(edited)) throw new Error('Write an object, such as {"message": "Hello"}.')

    const long = readLong(edited)
    if (typeof long === 'string') throw new Error(long)
    save(row, edited)
  }

  return (
    <Dialog title={`Case ${row + 1}`} description={problem} size="medium">
      <EditorField label="The case" language="json" value={text} onChange={setText} />
      <DialogFoot action="Save" onAction={submit} />
    </Dialog>
  )
}
