import { Upload } from 'lucide-react'
import { type ReactNode, useMemo, useState } from 'react'
import { requestsIn } from '../../experiments/from-session'
import { wantedColumns } from '../../experiments/grid'
import { requiredIn } from '../../experiments/variables'
import { type Case, plainName, textsOf } from '../../formats/case'
import { readCases, writeCases } from '../../formats/case-file'
import type { CaseFile } from '../../formats/case-list'
import { textOfFile } from '../../formats/decode'
import type { Experiment } from '../../formats/experiment-file'
import { checkFileSize } from '../../formats/file-error'
import { messageOf } from '../../lib/errors'
import { sameJson } from '../../lib/json'
import { count } from '../../lib/numbers'
import { EditorField } from '../base/controls/fields'
import { FileButton } from '../base/controls/file-button'
import { MenuButton } from '../base/controls/menu'
import { attempt, notify } from '../base/stores/notices'
import { nameOf, useSessionList } from '../base/stores/sessions'
import { worker } from '../base/stores/worker'
import { useLiveText } from './live-field'
import { changeLater, type Editing } from './use-experiment'

const LISTED_SESSIONS = 30
const EXAMPLE = 'city,expected\nGraz,sunny'

/** The prompt may not be written yet, so a table is also taken without the columns that it will want. */
function casesIn(text: string, experiment: Experiment): CaseFile {
  try {
    return readCases(text, wantedColumns(experiment))
  } catch {
    return readCases(text)
  }
}

function listOf({ cases }: Experiment): Case[] {
  return typeof cases === 'string' ? [] : cases
}

/** Puts back the cases that a file replaced. Those that were added or changed since then stay. */
function undoLoading(id: string, replaced: Case[], loaded: Case[]): Promise<void> {
  const filledOf = (written: Case): string =>
    JSON.stringify(Object.entries(textsOf(written)).filter(([, text]) => text !== ''))
  const fromFile = new Set(loaded.map(filledOf))

  return changeLater(id, (now) => ({
    cases: [...replaced, ...listOf(now).filter((written) => !fromFile.has(filledOf(written)))],
  }))
}

export function CasesEditor({ id, experiment, change }: Editing): ReactNode {
  const { prompt, command, start, cases: given } = experiment
  const sessions = useSessionList((store) => store.records)
  const cases = listOf(experiment)
  const saved = useMemo(() => (typeof given === 'string' ? '' : writeCases(given)), [given])
  const [read, setRead] = useState<CaseFile>()
  const notes = useMemo(
    () => (read && sameJson(read.cases, given) ? read.notes : []),
    [read, given],
  )

  const type = (text: string): void => {
    const typed = text.trim() === '' ? { cases: [], notes: [] } : casesIn(text, experiment)
    change({ cases: typed.cases })
    setRead(typed)
  }
  const { problem, reset, ...table } = useLiveText(saved, type, 'Cases')

  const load = async (file: File): Promise<void> => {
    try {
      checkFileSize(file.size)
      const loaded = casesIn(await textOfFile(file), experiment)

      await changeLater(id, (now) => {
        const replaced = listOf(now)
        const undo = (): Promise<void> => undoLoading(id, replaced, loaded.cases)

        if (replaced.length > 0)
          notify({ text: `Replaced ${count(replaced.length, 'case')}.`, undo })
        return { cases: loaded.cases }
      })
      reset()
      setRead(loaded)
    } catch (error) {
      throw new Error(`Could not load ${file.name}. ${messageOf(error)}`)
    }
  }

  const takeFrom = async (session: string): Promise<void> => {
    const [column = 'message'] = requiredIn(command ?? prompt)
    const messages = requestsIn(await worker.read(session))
    if (messages.length === 0) throw new Error('You sent no message in that session.')

    await changeLater(id, (now) => {
      const known = listOf(now).flatMap(Object.keys)
      const name = known.find((other) => plainName(other) === plainName(column)) ?? column

      return {
        prompt: now.prompt || (now.command ? '' : `{{${column}}}`),
        cases: [...listOf(now), ...messages.map((text) => ({ [name]: text }))],
      }
    })
  }

  return (
    <>
      {(!command || prompt !== '') && (
        <EditorField
          label="Prompt"
          placeholder={start ? 'Optional: a message to send at the stop' : 'Weather in {{city}}?'}
          value={prompt}
          onChange={(text) => change({ prompt: text })}
        />
      )}
      <div className="table-text">
        <EditorField
          label="Cases"
          placeholder={EXAMPLE}
          hint={`${count(cases.length, 'case')}. Type a table, or paste one from a spreadsheet. Each column fills its {{name}}.`}
          {...table}
        />
      </div>
      {problem || (notes.length > 0 && <p role="status">{notes.join(' ')}</p>)}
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
