import type { Replaceable } from '../../../attach/replace'
import type { Fixes } from '../../../cause/fix/findings'
import { subjectOf } from '../../../cause/fix/suggestion'
import { placeToTake, withTaken } from '../../../cause/fix/take-in-column'
import { textsOfColumn } from '../../../cause/fix/texts'
import { variantsOf } from '../../../experiments/versions'
import {
  type Experiment,
  experimentSchema,
  type Suggestion,
} from '../../../formats/experiment-file'
import { undoChange } from '../../../lib/undo-change'
import { notify } from '../../base/stores/notices'
import { currentEditing } from '../running'
import { changesTo } from '../setup/use-edited'
import { changeLater, useEditedColumn } from '../use-experiment'

type Columns = Pick<Experiment, 'agent' | 'variants'>

const columnsSchema = experimentSchema.pick({ agent: true, variants: true })

function placeFor(experiment: Experiment, { column, suggestions }: Fixes): number {
  const edits = suggestions.map(({ suggestion }) => suggestion)
  return placeToTake(experiment, column, edits)
}

export function textsToChange(experiment: Experiment, fixes: Fixes): Replaceable[] {
  const variant = variantsOf(experiment)[placeFor(experiment, fixes)]
  return variant ? textsOfColumn(experiment, variant) : []
}

/** Makes the edit in its column, shows that column in the editor, and offers an Undo. */
export async function takeSuggestion(suggestion: Suggestion, fixes: Fixes): Promise<void> {
  const editing = currentEditing()
  if (!editing) return

  const { id, experiment, change } = editing
  const place = placeFor(experiment, fixes)
  if (place < 0) throw new Error('The column that this was suggested for has gone.')

  const taken = withTaken({ experiment, place }, suggestion)
  if (taken.experiment === experiment) return

  change(changesTo(experiment, taken.experiment))
  useEditedColumn.setState({ place: taken.place })
  notify({
    text: `Changed ${subjectOf(suggestion)}.`,
    undo: () => changeLater(id, (now) => undone(experiment, taken.experiment, now)),
  })
}

function undone(...states: [before: Columns, after: Columns, now: Columns]): Columns {
  const [before, after, now] = states.map(({ agent, variants }) => ({ agent, variants }))
  return columnsSchema.parse(undoChange(before, after, now))
}
