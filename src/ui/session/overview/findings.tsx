import { type ReactNode, useState } from 'react'
import { FINDING_LABELS, type Finding } from '../../../trace/overview/findings/finding'
import { describeFinding, describeSteps, NO_FINDINGS } from '../../../trace/overview/wording'
import { Button } from '../../base/controls/button'
import { selectEvent, useSession } from '../../base/stores/session'

const SHOWN_FIRST = 4

export function Findings({ findings }: { readonly findings: readonly Finding[] }): ReactNode {
  const [showsAll, setShowsAll] = useState(false)
  // A button for one more would take that one's room.
  const shown =
    showsAll || findings.length <= SHOWN_FIRST + 1 ? findings : findings.slice(0, SHOWN_FIRST)

  return (
    <div>
      <h3>Findings</h3>
      {findings.length === 0 ? (
        <p className="muted">{NO_FINDINGS}</p>
      ) : (
        <ol className="findings" aria-label="Findings">
          {shown.map((finding) => (
            <FindingRow key={`${finding.kind} ${finding.places[0]?.seq}`} finding={finding} />
          ))}
        </ol>
      )}
      {shown.length < findings.length && (
        <Button look="quiet" onClick={() => setShowsAll(true)}>
          Show {findings.length - shown.length} more findings
        </Button>
      )}
    </div>
  )
}

/** A click goes to its leading place, and each further click to the next. */
function FindingRow({ finding }: { readonly finding: Finding }): ReactNode {
  const { kind, isFailure, subject, text, places, lead } = finding
  const place = useSession(({ selection }) => places.findIndex(({ seq }) => seq === selection?.seq))
  const next = place < 0 ? lead : (places[(place + 1) % places.length] ?? lead)
  const isWalking = place >= 0 && places.length > 1

  return (
    <li>
      <button type="button" aria-current={place >= 0} onClick={() => selectEvent(next.seq)}>
        <span className="finding-text" title={describeFinding(finding)}>
          <span className="tag" data-failure={isFailure}>
            {FINDING_LABELS[kind]}
          </span>{' '}
          {subject && <code>{subject}</code>} {text}
        </span>{' '}
        <span className="finding-steps">
          {isWalking ? `${place + 1} of ${places.length} ›` : describeSteps(finding)}
        </span>
      </button>
    </li>
  )
}
