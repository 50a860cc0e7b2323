import { Plus } from 'lucide-react'
import type { ReactNode } from 'react'
import {
  type CaseKind,
  isUnwritten,
  listOf,
  takesCases,
} from '../../../experiments/workbench/case-fields'
import { count } from '../../../lib/numbers'
import { FileButton } from '../../base/controls/file-button'
import { MenuButton, type MenuItem, MoreMenu } from '../../base/controls/menu'
import { attempt } from '../../base/stores/notices'
import { showDialog } from '../../base/stores/screen'
import { type Editing, useIsReadOnly } from '../use-experiment'
import { addBlankCase, currentCases, removeCases } from './case-changes'
import { keepMovedFocus } from './case-focus'
import { currentShape } from './current-shape'
import { FromExperimentDialog, FromSessionDialog } from './take-cases-dialog'
import { copyCases, loadCases } from './transfer'

const KINDS: readonly { kind: CaseKind; label: string; hint: string }[] = [
  { kind: 'message', label: 'Message', hint: 'One thing to ask' },
  { kind: 'conversation', label: 'Conversation', hint: 'Several turns, sent one by one' },
  { kind: 'user', label: 'Simulated user', hint: 'A model pursues a goal' },
]

interface ActionsProps {
  readonly editing: Editing
  /** The rows that a filter leaves, if one is set. */
  readonly shown: readonly number[] | undefined
}

export function CaseActions({ editing: { id, experiment }, shown }: ActionsProps): ReactNode {
  const isReadOnly = useIsReadOnly()
  const shape = currentShape(experiment)
  const cases = listOf(experiment)
  if (!takesCases(experiment, shape)) return null

  const adding: MenuItem[] = [
    ...KINDS.filter(({ kind }) => kind === 'message' || shape.takesConversations).map(
      ({ kind, ...item }) => ({ ...item, run: () => addBlankCase(experiment, kind) }),
    ),
    { label: 'From a session…', run: () => showDialog(<FromSessionDialog id={id} />) },
    { label: 'From an experiment…', run: () => showDialog(<FromExperimentDialog id={id} />) },
  ]

  const rows = (): readonly number[] => shown ?? [...currentCases().keys()]
  const which = shown ? `the ${count(shown.length, 'case')} shown` : 'all cases'
  const forAll: MenuItem[] = [
    {
      label: `Copy ${which}`,
      run: () =>
        attempt(copyCases(currentCases().filter((_, row) => shown?.includes(row) ?? true))),
    },
    { label: `Remove ${which}`, disabled: isReadOnly, run: () => removeCases(id, shape, rows()) },
  ]

  return (
    <div className="row case-actions">
      <MenuButton
        items={adding}
        look="quiet"
        className="add-case"
        icon={Plus}
        aria-label="Add a case"
        disabled={isReadOnly}
        onClosed={keepMovedFocus}
      >
        Case
      </MenuButton>
      <FileButton
        look="quiet"
        title="CSV, TSV, JSON, JSONL or YAML"
        accept=".csv,.tsv,.txt,.json,.jsonl,.yaml,.yml"
        disabled={isReadOnly}
        onFiles={(files) => loadCases(id, files)}
      >
        Load a file
      </FileButton>
      {shown?.length !== 0 && !cases.every(isUnwritten) && (
        <MoreMenu items={forAll} label="Actions for the cases" onClosed={keepMovedFocus} />
      )}
      <small className="muted clip" data-when="resting">
        Or paste from a spreadsheet
      </small>
      <small className="muted clip" data-when="typing">
        Enter goes on · Shift+Enter breaks the line · Ctrl+Enter runs
      </small>
    </div>
  )
}
