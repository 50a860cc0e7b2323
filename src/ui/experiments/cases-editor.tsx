import { Upload } from 'lucide-react'
import { type ReactNode, useMemo } from 'react'
import { variablesIn } from '../../agent/prompt'
import { requestsIn } from '../../experiments/from-session'
import { wantedColumns } from '../../experiments/grid'
import { type Case, readCases, writeCases } from '../../formats/case-file'
import type { Experiment } from '../../formats/experiment-file'
import { checkFileSize } from '../../formats/file-error'
import { messageOf } from '../../lib/errors'
import { count } from '../../lib/numbers'
import { EditorField } from '../base/controls/fields'
import { FileButton } from '../base/controls/file-button'
import { MenuButton } from '../base/controls/menu'
import { attempt, notify } from '../base/stores/notices'
import { nameOf, useSessionList } from '../base/stores/sessions'
import { worker } from '../base/stores/worker'
import { useLiveText } from './live-field'
import type { Editing } from './use-experiment'

const LISTED_SESSIONS = 30
const EXAMPLE = 'city,expected\nGraz,sunny'

/** The prompt may not be written yet, so a table is also taken without the columns that it will want. */
function casesIn(text: string, experiment: Experiment): Case[] {
  try {
    return readCases(text, wantedColumns(experiment))
  } catch {
    return readCases(text)
  }
}

export function CasesEditor({ experiment, change }: Editing): ReactNode {
  const { prompt, start } = experiment
  const sessions = useSessionList((store) => store.records)
  const given = experiment.cases
  const cases = typeof given === 'string' ? [] : given
  const saved = useMemo(() => (typeof given === 'string' ? '' : writeCases(given)), [given])
  const { problem, ...table } = useLiveText(saved, (text) =>
    change({ cases: text.trim() === '' ? [] : casesIn(text, experiment) }),
  )

  const load = async (file: File): Promise<void> => {
    try {
      checkFileSize(file.size)
      change({ cases: casesIn(await file.text(), experiment) })
      if (cases.length > 0)
        notify({
          text: `Replaced ${count(cases.length, 'case')}.`,
          undo: async () => change({ cases }),
        })
    } catch (error) {
      throw new Error(`Could not load ${file.name}. ${messageOf(error)}`)
    }
  }

  const takeFrom = async (id: string): Promise<void> => {
    const [column = 'message'] = variablesIn(prompt)
    const messages = requestsIn(await worker.read(id))
    if (messages.length === 0) throw new Error('You sent no message in that session.')

    change({
      prompt: prompt || `{{${column}}}`,
      cases: [...cases, ...messages.map((text) => ({ [column]: text }))],
    })
  }

  return (
    <>
      <EditorField
        label="Prompt"
        placeholder={start ? 'Optional: a message to send at the stop' : 'Weather in {{city}}?'}
        value={prompt}
        onChange={(text) => change({ prompt: text })}
      />
      <div className="table-text">
        <EditorField
          label="Cases"
          placeholder={EXAMPLE}
          hint={`${count(cases.length, 'case')}. Type a table, or paste one from a spreadsheet. Each column fills its {{name}}.`}
          {...table}
        />
      </div>
      {problem}
      <div className="row">
        <FileButton icon={Upload} accept=".csv,.tsv,.txt,.json,.jsonl" onFile={load}>
          Load a file
        </FileButton>
        <MenuButton
          items={sessions.slice(0, LISTED_SESSIONS).map((record) => ({
            label: nameOf(record),
            hint: new Date(record.createdAt ?? 0).toLocaleString(),
            run: () => attempt(takeFrom(record.id)),
          }))}
        >
          From a session
        </MenuButton>
      </div>
    </>
  )
}
