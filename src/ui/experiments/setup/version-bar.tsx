import { ChevronDown } from 'lucide-react'
import { Popover } from 'radix-ui'
import { type ReactNode, useState } from 'react'
import { Button } from '../../base/controls/button'
import { MenuButton } from '../../base/controls/menu'
import type { Comparison, Since } from './use-comparison'
import type { Edited } from './use-edited'
import { VersionList } from './version-list'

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
