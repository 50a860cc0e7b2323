import { type ReactNode, useState } from 'react'
import type { Part } from '../../../../cause/why/parts'
import { groupBy } from '../../../../lib/group-by'
import { count } from '../../../../lib/numbers'
import { oneLine } from '../../../../lib/shorten'
import type { ShownWhy } from '../../../../worker/api'
import { showPart } from './show-part'

const SECTIONS: Record<Part['kind'], string> = {
  paragraph: 'Prompt',
  description: 'Tools',
  tool: 'Tools',
  result: 'Results and messages',
  message: 'Results and messages',
}

/** All the parts that are tested, folded by their kind. */
export function Outline({ why }: { readonly why: ShownWhy }): ReactNode {
  const sections = groupBy(why.parts, ({ kind }) => SECTIONS[kind])

  return (
    <div className="why-outline">
      {[...sections].map(([title, parts]) => (
        <Section key={title} {...{ title, parts, why }} />
      ))}
    </div>
  )
}

interface SectionProps {
  readonly title: string
  readonly parts: readonly Part[]
  readonly why: ShownWhy
}

function Section({ title, parts, why }: SectionProps): ReactNode {
  const [isOpen, setIsOpen] = useState(false)
  const ids = why.reasons.found.flatMap(({ members }) => members.map(({ part }) => part.id))
  const marked = parts.filter(({ id }) => ids.includes(id))

  return (
    <details onToggle={({ currentTarget }) => setIsOpen(currentTarget.open)}>
      <summary>
        {title}{' '}
        <span className="muted">
          {count(parts.length, 'part')}
          {marked.length > 0 && `, ${marked.length} marked`}
        </span>
      </summary>
      {isOpen && (
        <ol aria-label={title}>
          {[...marked, ...parts.filter((part) => !marked.includes(part))].map((part) => (
            <li key={part.id}>
              <button type="button" className="row" onClick={() => showPart(part, why)}>
                <span className="clip grow">
                  {part.label} <span className="muted">{oneLine(part.text)}</span>
                </span>
                {marked.includes(part) && <span className="tag">marked</span>}
              </button>
            </li>
          ))}
        </ol>
      )}
    </details>
  )
}
