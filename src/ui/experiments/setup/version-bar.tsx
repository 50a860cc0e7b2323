import { ChevronDown } from 'lucide-react'
import { Popover } from 'radix-ui'
import { type ReactNode, useState } from 'react'
import { atVersion, withVersion } from '../../../experiments/column-settings'
import { withColumn } from '../../../experiments/columns'
import { variantsOf } from '../../../experiments/versions'
import { percent } from '../../../experiments/wording'
import { count } from '../../../lib/numbers'
import type { VersionScore } from '../../../worker/api'
import { Button } from '../../base/controls/button'
import { MenuButton } from '../../base/controls/menu'
import { useAsked, useVersionScores } from '../use-asked'
import type { Comparison, Since } from './use-comparison'
import type { Edited } from './use-edited'

export interface VersionProps {
  readonly edited: Edited
  readonly comparison: Comparison
}

const SINCE = {
  nothing: 'No changes marked',
  opened: 'Changes since opening',
  baseline: 'Changes from baseline',
}

function wordsFor(since: Since): string {
  return typeof since === 'number' ? `Changes since v${since}` : SINCE[since]
}

/** Says which version a column is, and what its changes are marked from. */
export function VersionBar({ edited, comparison }: VersionProps): ReactNode {
  const { version, isEdited, since, choose } = comparison
  const [isOpen, setIsOpen] = useState(false)
  const numbers = (edited.experiment.versions ?? []).map(({ number }) => number).reverse()
  const choices: Since[] = [
    'nothing',
    'opened',
    ...(edited.place > 0 ? ['baseline' as const] : []),
    ...numbers,
  ]
  const label =
    version === undefined ? 'No version yet' : `v${version}${isEdited ? ', edited' : ''}`

  return (
    <>
      <Popover.Root open={isOpen} onOpenChange={setIsOpen}>
        <Popover.Trigger asChild>
          <Button aria-label={`Versions: ${label}`}>
            {label}
            <ChevronDown aria-hidden />
          </Button>
        </Popover.Trigger>
        <Popover.Portal>
          <Popover.Content
            className="popup versions"
            aria-label="Versions"
            align="start"
            sideOffset={4}
            collisionPadding={8}
          >
            <VersionList {...{ edited, comparison }} onDone={() => setIsOpen(false)} />
          </Popover.Content>
        </Popover.Portal>
      </Popover.Root>
      {(since !== 'nothing' || numbers.length > 0) && (
        <MenuButton
          look="quiet"
          items={choices.map((choice) => ({ label: wordsFor(choice), run: () => choose(choice) }))}
        >
          <span className="clip">{since === 'nothing' ? 'Changes' : wordsFor(since)}</span>
        </MenuButton>
      )}
    </>
  )
}

function wordsForScore({ passes, runs, answers }: VersionScore): string {
  if (runs > 0) return `${percent(passes / runs)} · ${passes} of ${runs}`
  return answers > 0 ? `${count(answers, 'run')}, not scored` : 'No runs on this model'
}

function VersionList({
  edited,
  comparison,
  onDone,
}: VersionProps & { readonly onDone: () => void }): ReactNode {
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
