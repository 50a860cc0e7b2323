import { Trash2 } from 'lucide-react'
import type { ReactNode } from 'react'
import { percent } from '../../../experiments/results/wording'
import { isRemovable, variantsOf } from '../../../experiments/versions'
import { atVersion, withVersion } from '../../../experiments/workbench/column-settings'
import { withColumn } from '../../../experiments/workbench/columns'
import { count } from '../../../lib/numbers'
import type { VersionScore } from '../../../worker/api'
import { Button, IconButton } from '../../base/controls/button'
import { notify } from '../../base/stores/notices'
import { useAsked, useVersionScores } from '../use-asked'
import { changeLater } from '../use-experiment'
import type { Comparison } from './use-comparison'
import type { Edited } from './use-edited'

interface ListProps {
  readonly edited: Edited
  readonly comparison: Comparison
  readonly onDone: () => void
}

function wordsForScore({ passes, runs, answers }: VersionScore): string {
  if (runs > 0) return `${percent(passes / runs)} · ${passes} of ${runs}`
  return answers > 0 ? `${count(answers, 'run')}, not scored` : 'No comparable runs'
}

/** Its runs stay, and are found again if the same prompt comes back. */
function remove({ id, experiment, change }: Edited, number: number): void {
  const { versions = [] } = experiment
  const removed = versions.filter((version) => version.number === number)
  const undo = (): Promise<void> =>
    changeLater(id, (now) => ({
      versions: [...removed, ...(now.versions ?? [])].sort((a, b) => a.number - b.number),
    }))

  change({ versions: versions.filter((version) => !removed.includes(version)) })
  notify({ text: `Removed v${number}.`, undo })
}

export function VersionList({ edited, comparison, onDone }: ListProps): ReactNode {
  const { experiment, variant, isReadOnly } = edited
  const scores = useVersionScores(edited.place)
  const changes = useAsked((shown, id) => shown.versionChanges(id))
  const numbers = (experiment.versions ?? []).map(({ number }) => number).reverse()

  if (numbers.length === 0)
    return <p className="muted padded">Each changed prompt that you run is kept as a version.</p>

  const addColumn = (number: number): void =>
    edited.edit(({ experiment: now, place }) => {
      const variants = withColumn(now, atVersion(variant, number), variantsOf(now).length)
      return { place, experiment: { ...now, variants } }
    })

  return (
    <ol>
      {numbers.map((number) => {
        const score = scores.find((other) => other.number === number)
        const isShown = number === comparison.version && !comparison.isEdited
        const action = (label: string, isOff: boolean, run: () => void): ReactNode => (
          <Button
            look="quiet"
            disabled={isOff}
            onClick={() => {
              run()
              onDone()
            }}
          >
            {label}
          </Button>
        )

        return (
          <li key={number} aria-label={`v${number}`} aria-current={isShown}>
            <div className="row">
              <b>v{number}</b>
              <span className="clip grow">{score && wordsForScore(score)}</span>
              {action('Show changes', isShown, () => comparison.choose(number))}
              {action('Put in a column', isReadOnly, () => addColumn(number))}
              {action('Restore', isReadOnly || (isShown && variant.version === undefined), () =>
                edited.edit((column) => withVersion(column, number)),
              )}
              <IconButton
                icon={Trash2}
                label={`Remove v${number}`}
                disabled={isReadOnly || !isRemovable(experiment, number)}
                onClick={() => remove(edited, number)}
              />
            </div>
            <p className="muted clip" title={changes?.get(number)}>
              {changes?.get(number) ?? '…'}
            </p>
          </li>
        )
      })}
    </ol>
  )
}
