import { type ReactNode, useEffect, useEffectEvent, useMemo, useState } from 'react'
import {
  type CaseShape,
  caseSending,
  isUnwritten,
  listOf,
} from '../../../experiments/workbench/case-fields'
import { requestsIn } from '../../../experiments/workbench/from-session'
import { fitCases } from '../../../experiments/workbench/given-cases'
import { type Case, textsOf, valuesOf } from '../../../formats/case'
import type { CaseFile } from '../../../formats/case-list'
import { textsIn } from '../../../lib/json'
import { count } from '../../../lib/numbers'
import { oneLine } from '../../../lib/shorten'
import { Dialog, DialogFoot } from '../../base/controls/dialog'
import { Check, SelectField, TextField } from '../../base/controls/fields'
import { UNNAMED, useExperimentList } from '../../base/stores/experiment-list'
import { experimentService } from '../../base/stores/experiments'
import { attempt } from '../../base/stores/notices'
import { closeDialog } from '../../base/stores/screen'
import { nameOf, useSessionList } from '../../base/stores/sessions'
import { worker } from '../../base/stores/worker'
import { addCases } from './case-changes'

const LISTED = 100

function dated(name: string, time = 0): string {
  return `${oneLine(name, 60)} · ${new Date(time).toLocaleString()}`
}

export function FromSessionDialog({ id }: { readonly id: string }): ReactNode {
  const records = useSessionList((store) => store.records)
  const read = async (session: string): Promise<Case[]> =>
    requestsIn(await worker.read(session)).map((message) => ({ message }))
  const fit = (cases: readonly Case[], shape: CaseShape): CaseFile => ({
    cases: cases.map((one) => caseSending(textsOf(one).message ?? '', shape)),
    notes: [],
  })

  return (
    <Dialog
      title="Cases from a session"
      description="Each message that you sent there becomes a case."
      size="medium"
    >
      <Picker
        {...{ id, read, fit }}
        label="Session"
        sources={new Map(records.map((one) => [one.id, dated(nameOf(one), one.createdAt)]))}
      />
    </Dialog>
  )
}

export function FromExperimentDialog({ id }: { readonly id: string }): ReactNode {
  const others = useExperimentList()?.filter((other) => other.id !== id) ?? []
  const read = async (other: string): Promise<Case[]> =>
    listOf((await (await experimentService()).read(other)).settings)

  return (
    <Dialog
      title="Cases from an experiment"
      description="They come with their turns, assertions, mocks and tags."
      size="medium"
    >
      <Picker
        {...{ id, read }}
        fit={fitCases}
        label="Experiment"
        sources={new Map(others.map((one) => [one.id, dated(one.name || UNNAMED, one.addedAt)]))}
      />
    </Dialog>
  )
}

interface PickerProps {
  readonly id: string
  readonly label: string
  /** The name of each, by its id. */
  readonly sources: ReadonlyMap<string, string>
  readonly read: (source: string) => Promise<Case[]>
  readonly fit: (cases: readonly Case[], shape: CaseShape) => CaseFile
}

function wordsOf(written: Case): string {
  const { turns, user, description, tags } = written
  return textsIn([
    valuesOf(written),
    ...('vars' in written ? [turns, user, description, tags] : []),
  ])
    .filter(Boolean)
    .join(' · ')
}

function Picker({ id, label, sources, read, fit }: PickerProps): ReactNode {
  const [picked, setPicked] = useState<string>()
  const [search, setSearch] = useState('')
  const [left, setLeft] = useState<ReadonlySet<Case>>(new Set())
  const [first] = sources.keys()
  const source = picked ?? first
  const cases = useCasesOf(source, read)

  const found = useMemo(() => {
    const wanted = search.trim().toLowerCase()
    return (cases ?? []).filter((one) => wordsOf(one).toLowerCase().includes(wanted))
  }, [cases, search])
  const chosen = found.filter((one) => !left.has(one))

  const choose = (some: readonly Case[], isOn: boolean): void => {
    const changed = new Set(some)
    setLeft(new Set(isOn ? [...left].filter((one) => !changed.has(one)) : [...left, ...some]))
  }

  const add = (): void => {
    closeDialog()
    attempt(addCases(id, (shape) => fit(chosen, shape)))
  }

  if (source === undefined) return <p>There is no other {label.toLowerCase()}.</p>

  return (
    <>
      <SelectField
        label={label}
        options={[...sources.keys()]}
        nameOf={(option) => sources.get(option) ?? ''}
        value={source}
        onChange={setPicked}
      />
      <TextField type="search" label="Only those with" value={search} onChange={setSearch} />
      <div className="stack case-picks">
        {found.length > 1 && (
          <Check
            label={`All ${found.length}`}
            value={chosen.length === found.length}
            onChange={(isOn) => choose(found, isOn)}
          />
        )}
        {Array.from(found.slice(0, LISTED).entries(), ([place, one]) => (
          <Check
            key={place}
            label={oneLine(wordsOf(one), 160) || 'A conversation'}
            value={!left.has(one)}
            onChange={(isOn) => choose([one], isOn)}
          />
        ))}
        {found.length > LISTED && <p className="muted">And {found.length - LISTED} more.</p>}
        {cases && found.length === 0 && <p className="muted">It has none.</p>}
      </div>
      <DialogFoot
        action={`Add ${count(chosen.length, 'case')}`}
        disabled={chosen.length === 0}
        onAction={add}
      />
    </>
  )
}

/** Absent while they are read. */
function useCasesOf(source: string | undefined, read: PickerProps['read']): Case[] | undefined {
  const [known, setKnown] = useState<{ source: string; cases: Case[] }>()
  const readNow = useEffectEvent(read)

  useEffect(() => {
    let isWanted = true
    const load = async (from: string): Promise<void> => {
      const cases = (await readNow(from)).filter((one) => !isUnwritten(one))
      if (isWanted) setKnown({ source: from, cases })
    }

    if (source !== undefined) attempt(load(source))
    return () => {
      isWanted = false
    }
  }, [source])

  return known?.source === source ? known?.cases : undefined
}
