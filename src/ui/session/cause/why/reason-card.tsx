import { type ReactNode, useState } from 'react'
import { describeEffect, describeEvidence } from '../../../../cause/why/describe-reasons'
import type { Reason } from '../../../../cause/why/reasons'
import type { Reply } from '../../../../formats/result'
import { head, oneLine } from '../../../../lib/shorten'
import { glance } from '../../../../trace/call-text'
import type { ShownWhy } from '../../../../worker/api'
import { Button } from '../../../base/controls/button'
import { TextBlock } from '../../../base/controls/text-block'
import { openRerun } from '../reruns'
import { PLACES, showPart } from './show-part'

const FOLDED = { chars: 400, lines: 6 }
const EXAMPLE_CHARS = 160

interface ReasonProps {
  readonly reason: Reason
  readonly why: ShownWhy
}

/** A part that the bad reply depends on, or a group of them, with the counts that show it. */
export function ReasonCard({ reason, why }: ReasonProps): ReactNode {
  const { effect, members, example } = reason

  return (
    <li className="why-reason" data-effect={effect}>
      {members.map(({ part, ...evidence }) => (
        <div key={part.id} className="why-member">
          <div className="row">
            <b className="grow">{part.label}</b>
            <Button look="quiet" onClick={() => showPart(part, why)}>
              Show in the {PLACES[part.kind]}
            </Button>
          </div>
          <FoldedText text={part.text} />
          <small className="muted">
            {describeEvidence(evidence)}
            {members.length > 1 && ', while the rest of the group is left out'}
          </small>
        </div>
      ))}
      <div className="row">
        <span className="grow">{describeEffect(effect, members.length)}</span>
        {example && (
          <Button look="quiet" onClick={() => openRerun(example.key)}>
            Open {example.reply ? 'this' : 'an'} example
          </Button>
        )}
      </div>
      {example?.reply && <ExampleReply reply={example.reply} />}
    </li>
  )
}

function ExampleReply({ reply: { text, calls } }: { readonly reply: Reply }): ReactNode {
  const made = calls.map((call) => `${call.name} ${glance(call.arguments)}`)

  return (
    <small className="muted">
      For example: <q>{head(oneLine(made.join('; ') || text), EXAMPLE_CHARS)}</q>
    </small>
  )
}

function FoldedText({ text }: { readonly text: string }): ReactNode {
  const [isWhole, setIsWhole] = useState(false)
  const start = head(text, FOLDED.chars).split('\n').slice(0, FOLDED.lines).join('\n')

  return (
    <>
      {isWhole ? (
        <TextBlock label="Whole text" text={text} />
      ) : (
        <blockquote className="prose">{start}</blockquote>
      )}
      {start !== text && (
        <Button look="quiet" aria-expanded={isWhole} onClick={() => setIsWhole(!isWhole)}>
          {isWhole ? 'Show less' : 'Show all'}
        </Button>
      )}
    </>
  )
}
