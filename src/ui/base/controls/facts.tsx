import { Fragment, type ReactNode } from 'react'

/** A list of named values. Values that are absent are left out. */
export function Facts({ facts }: { readonly facts: Record<string, ReactNode> }): ReactNode {
  const given = Object.entries(facts).filter(([, value]) => value !== undefined && value !== false)

  return (
    <dl className="facts">
      {given.map(([name, value]) => (
        <Fragment key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </Fragment>
      ))}
    </dl>
  )
}
