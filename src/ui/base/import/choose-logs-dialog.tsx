import './choose-logs.css'
import { type ReactNode, useState } from 'react'
import { folderOf } from '../../../formats/folder-file'
import type { ListedLog } from '../../../formats/import/list-logs'
import { count, formatBytes } from '../../../lib/numbers'
import { Button } from '../controls/button'
import { Dialog, DialogFoot } from '../controls/dialog'
import { ShowOlder } from '../controls/show-older'
import { closeDialog } from '../stores/screen'

const PAGE = 200
const dates = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' })

interface ChooseLogsProps {
  readonly folder: string
  readonly logs: readonly ListedLog[]
  readonly onChoose: (chosen: ListedLog[]) => void
}

export function ChooseLogsDialog({ folder, logs, onChoose }: ChooseLogsProps): ReactNode {
  const [query, setQuery] = useState('')
  const [shown, setShown] = useState(PAGE)
  const [chosen, setChosen] = useState<ReadonlySet<ListedLog>>(new Set())

  const wanted = query.trim().toLowerCase()
  const found = logs.filter(({ title, path }) => `${title} ${path}`.toLowerCase().includes(wanted))

  const toggle = (log: ListedLog): void => {
    const next = new Set(chosen)
    if (!next.delete(log)) next.add(log)
    setChosen(next)
  }

  // The newest goes in last, so that it is the one that opens.
  const start = (): void => {
    closeDialog()
    onChoose(logs.filter((log) => chosen.has(log)).reverse())
  }

  return (
    <Dialog
      title="Choose sessions"
      description={`There are ${count(logs.length, 'log')} in ${folder}. Each comes with its sub-agents.`}
      size="medium"
      isDirty={chosen.size > 0}
    >
      <div className="row">
        <input
          type="search"
          className="grow"
          aria-label="Search logs"
          placeholder="Search titles and folders"
          value={query}
          onChange={(e) => setQuery(e.target.value)}
        />
        <Button look="quiet" onClick={() => setChosen(new Set([...chosen, ...found]))}>
          All
        </Button>
        <Button look="quiet" onClick={() => setChosen(new Set())}>
          None
        </Button>
      </div>

      <ul className="log-choices">
        {found.slice(0, shown).map((log) => (
          <LogChoice key={log.path} log={log} isChosen={chosen.has(log)} onToggle={toggle} />
        ))}
        {found.length === 0 && <li className="empty">No log has that in its title or path.</li>}
        {found.length > shown && <ShowOlder onClick={() => setShown(shown + PAGE)} />}
      </ul>

      <DialogFoot
        action={`Import ${count(chosen.size, 'log')}`}
        disabled={chosen.size === 0}
        onAction={start}
      />
    </Dialog>
  )
}

interface LogChoiceProps {
  readonly log: ListedLog
  readonly isChosen: boolean
  readonly onToggle: (log: ListedLog) => void
}

function LogChoice({ log, isChosen, onToggle }: LogChoiceProps): ReactNode {
  const { path, title, changedAt, size } = log

  return (
    <li>
      <label className="check" title={path}>
        <input type="checkbox" checked={isChosen} onChange={() => onToggle(log)} />
        <span className="log-title">
          <span className="clip">{title}</span>
          <small className="clip muted">{folderOf(path)}</small>
        </span>
        <small className="muted">{changedAt && dates.format(changedAt)}</small>
        <small className="muted log-size">{formatBytes(size)}</small>
      </label>
    </li>
  )
}
