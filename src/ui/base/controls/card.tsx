import type { ReactNode } from 'react'

interface CardProps {
  readonly title?: string
  readonly text?: string
  readonly onClick: () => void
}

export function Card({ title, text, onClick }: CardProps): ReactNode {
  return (
    <button type="button" className="card" onClick={onClick}>
      <b>{title}</b> <span className="muted">{text}</span>
    </button>
  )
}
