import type { ReactNode } from 'react'

interface TableProps {
  readonly title: string
  /** Those of the experiment's columns. */
  readonly names: readonly string[]
  readonly note: string
  /** Its rows. */
  readonly children: ReactNode
}

/** A table with a figure for each of the experiment's columns. */
export function FigureTable({ title, names, note, children }: TableProps): ReactNode {
  return (
    <div>
      <table className="figures" aria-label={title}>
        <thead>
          <tr>
            <th scope="col">{title}</th>
            {names.map((name) => (
              <th key={name} scope="col">
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>{children}</tbody>
      </table>
      {note && <small className="muted">{note}</small>}
    </div>
  )
}
