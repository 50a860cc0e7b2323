import type { ReactNode } from 'react'
import type { DiffProps } from '../../base/controls/diff-view'
import { ValueDiff } from '../../base/controls/value-diff'

/** A labelled diff, to stand among labelled values. */
export function Change({ label, ...texts }: DiffProps & { readonly label: string }): ReactNode {
  return (
    <figure aria-label={label}>
      <figcaption className="heading">
        <span>{label}</span>
      </figcaption>
      <ValueDiff {...texts} />
    </figure>
  )
}
