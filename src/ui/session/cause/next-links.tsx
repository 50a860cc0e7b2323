import { ArrowDown } from 'lucide-react'
import type { ReactNode } from 'react'
import { Button } from '../../base/controls/button'

/** The names of the sections that follow the answer. */
const SECTIONS = ['Why', 'Fix'] as const

export function goToSection(name: (typeof SECTIONS)[number]): void {
  const section = document.querySelector(`.cause > section[aria-label="${name}"]`)

  section?.querySelector<HTMLElement>('button:enabled')?.focus({ preventScroll: true })
  section?.scrollIntoView({ block: 'start' })
}

/** The answer fills the panel, so what comes after it would not be seen. */
export function NextLinks(): ReactNode {
  return (
    <div className="row cause-next">
      <span className="muted">Next:</span>
      {SECTIONS.map((name) => (
        <Button
          key={name}
          look="quiet"
          icon={ArrowDown}
          aria-label={`Go to ${name}`}
          onClick={() => goToSection(name)}
        >
          {name}
        </Button>
      ))}
    </div>
  )
}
