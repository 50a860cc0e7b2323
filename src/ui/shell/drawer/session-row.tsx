import { Bot, CornerDownRight } from 'lucide-react'
import { memo, type ReactNode, useState } from 'react'
import { isSubAgent } from '../../../formats/sub-agents'
import { MoreMenu } from '../../base/controls/menu'
import { deleteSessions } from '../../base/stores/deleting'
import { attempt } from '../../base/stores/notices'
import { hrefOf } from '../../base/stores/route'
import { useScreen } from '../../base/stores/screen'
import { useSession } from '../../base/stores/session'
import { nameOf } from '../../base/stores/sessions'
import { worker } from '../../base/stores/worker'
import type { TreeRow } from './tree'

const MAX_INDENT = 3

/** The menu gives the focus back to its button as it closes, so this takes it a moment later. */
function focusSoon(input: HTMLInputElement | null): void {
  setTimeout(() => input?.select())
}

function reveal(link: HTMLElement | null): void {
  link?.scrollIntoView({ block: 'nearest' })
}

export const SessionRow = memo(function SessionRow({ record, depth }: TreeRow): ReactNode {
  const isShown = useScreen((screen) => screen.page === undefined)
  const isCurrent = useSession((store) => store.id === record.id) && isShown
  const [renaming, setRenaming] = useState(false)
  const name = nameOf(record)

  const rename = (text: string): void => {
    setRenaming(false)
    if (text.trim() && text.trim() !== name) attempt(worker.rename(record.id, text.trim()))
  }

  if (renaming) {
    return (
      <li>
        <input
          aria-label="Session name"
          defaultValue={name}
          ref={focusSoon}
          onBlur={(event) => rename(event.target.value)}
          onKeyDown={({ key, currentTarget, nativeEvent }) => {
            if (key === 'Escape') currentTarget.value = ''
            if ((key === 'Enter' || key === 'Escape') && !nativeEvent.isComposing)
              currentTarget.blur()
          }}
        />
      </li>
    )
  }

  const items = [
    { label: 'Rename', run: () => setRenaming(true) },
    { label: 'Delete', run: () => attempt(deleteSessions([record])) },
  ]

  return (
    <li className="session-row" data-depth={Math.min(depth, MAX_INDENT)}>
      <a
        href={hrefOf({ session: record.id })}
        title={isSubAgent(record) ? `Sub-agent: ${name}` : name}
        ref={isCurrent ? reveal : undefined}
        aria-current={isCurrent ? 'page' : undefined}
      >
        {isSubAgent(record) && <Bot role="img" aria-label="Sub-agent:" />}
        {!isSubAgent(record) && depth > 0 && <CornerDownRight aria-hidden />}
        <span className="clip">{name}</span>
      </a>
      <MoreMenu items={items} label="Rename or delete" tabIndex={isCurrent ? 0 : -1} />
    </li>
  )
})
