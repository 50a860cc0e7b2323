import { DropdownMenu } from 'radix-ui'
import type { ReactNode } from 'react'

export interface MenuItem {
  readonly label: string
  readonly hint?: string
  readonly disabled?: boolean
  readonly run: () => void
}

interface MenuProps {
  readonly items: readonly MenuItem[]
  /** The button that opens it. */
  readonly children: ReactNode
}

export function Menu({ items, children }: MenuProps): ReactNode {
  return (
    <DropdownMenu.Root modal={false}>
      <DropdownMenu.Trigger asChild>{children}</DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content
          className="popup menu"
          sideOffset={4}
          collisionPadding={8}
          align="start"
        >
          {items.map(({ label, hint, disabled, run }) => (
            <DropdownMenu.Item
              key={label + hint}
              aria-label={label}
              disabled={disabled}
              onSelect={run}
            >
              {label}
              {hint && <small>{hint}</small>}
            </DropdownMenu.Item>
          ))}
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  )
}
