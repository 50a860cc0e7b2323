import { type ReactNode, useEffect, useState } from 'react'
import type { Change } from '../../../debugger/attached'
import { wordDiffText } from '../../../lib/word-diff'
import { CopyButton } from '../../base/controls/copy-button'
import { Dialog } from '../../base/controls/dialog'
import { WordDiff } from '../../base/controls/word-diff'
import { readChanges } from '../../base/stores/attach'
import { attempt } from '../../base/stores/notices'

export function ChangesDialog(): ReactNode {
  const [changes, setChanges] = useState<Change[]>()
  useEffect(() => attempt(readChanges().then(setChanges)), [])

  return (
    <Dialog
      title="What I changed"
      description="Your changes to prompts, tool descriptions and parameters, to make in your own code."
      size="medium"
    >
      {changes && <Changes changes={changes} />}
    </Dialog>
  )
}

function Changes({ changes }: { readonly changes: readonly Change[] }): ReactNode {
  if (changes.length === 0)
    return <p className="muted">Nothing yet. Change the agent in the Agent panel.</p>

  const all = changes
    .map(({ subject, before, after }) => `${subject}\n${wordDiffText(before, after)}\n`)
    .join('\n')

  return (
    <>
      {Array.from(changes.entries(), ([place, { subject, before, after }]) => (
        <figure key={place} className="text-block" aria-label={subject}>
          <figcaption className="heading">
            <span>{subject}</span>
            <CopyButton text={after} label={`Copy the new text: ${subject}`} />
          </figcaption>
          <pre dir="auto">
            <WordDiff before={before} after={after} isCut />
          </pre>
        </figure>
      ))}
      <div className="row dialog-foot">
        <CopyButton text={all} label="Copy as a word diff" isWorded />
      </div>
    </>
  )
}
