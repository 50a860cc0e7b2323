import { Code } from 'lucide-react'
import { type ReactNode, useMemo, useState } from 'react'
import { readContainer } from '../../../lib/json-node'
import { IconButton } from './button'
import { CopyButton } from './copy-button'
import { lazyPart } from './lazy-part'
import { LongText } from './long-text'

const ValueView = lazyPart(async () => (await import('./value-view')).ValueView, {
  fallback: ({ text }) => (
    <div className="value">
      <pre className="value-body">
        <LongText text={text} />
      </pre>
    </div>
  ),
})

interface TextBlockProps {
  readonly label: string
  readonly text: string
  /** A few quiet words after the label. */
  readonly note?: string
  /** Stands in for an empty text. */
  readonly empty?: string
  readonly tools?: ReactNode
}

/** A labelled value that can be copied and searched. JSON is a tree, with its exact text a click away. */
export function TextBlock({
  label,
  text,
  note,
  empty = 'Empty',
  tools,
}: TextBlockProps): ReactNode {
  const [isExact, setIsExact] = useState(false)
  const json = useMemo(() => readContainer(text), [text])
  const isTree = json !== undefined && json.entries.length > 0
  const noun = label.toLowerCase()

  return (
    <figure className="text-block" aria-label={label}>
      <figcaption className="heading">
        <span>
          {label} {note && <span className="muted">{note}</span>}
        </span>
        {tools}
        {isTree && (
          <IconButton
            icon={Code}
            label="Exact text"
            aria-pressed={isExact}
            onClick={() => setIsExact(!isExact)}
          />
        )}
        <CopyButton text={text} label={`Copy ${noun}`} />
      </figcaption>
      <ValueView
        empty={empty}
        noun={noun}
        text={text}
        json={isTree && !isExact ? json : undefined}
      />
    </figure>
  )
}
