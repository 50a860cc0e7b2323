import { type ReactNode, useState } from 'react'

interface SectionProps {
  readonly title: string
  /** Stands after the title, such as how many entries it has. */
  readonly remark?: string | number
  readonly children: ReactNode
}

/** A section's fields are drawn only once the section has been opened. */
export function Section({ title, remark, children }: SectionProps): ReactNode {
  const [opened, setOpened] = useState(false)

  return (
    <details onToggle={() => setOpened(true)}>
      <summary>
        <span>{title}</span> {Boolean(remark) && <small className="muted">{remark}</small>}
      </summary>
      {opened && <div className="stack">{children}</div>}
    </details>
  )
}
