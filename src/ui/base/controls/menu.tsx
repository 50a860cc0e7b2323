import { ChevronDown, Ellipsis } from 'lucide-react'
import { DropdownMenu } from 'radix-ui'
import { type ComponentProps, Fragment, type ReactNode } from 'react'
import { Button, IconButton } from './button'

export interface MenuItem {
  readonly label: string
  readonly hint?: string
  readonly disabled?: boolean
  /** Stands above the first of the items in a row that have it. */
  readonly heading?: string
  /** How far it is indented, in a menu that lists a tree. */
  readonly depth?: number
  /** Choosing it leaves the menu open, for the next. */
  readonly staysOpen?: boolean
  /** Shows a tick. */
  readonly isChecked?: boolean
  readonly run: () => void
}

interface MenuProps extends ComponentProps<typeof Button> {
  readonly items: readonly MenuItem[]
  /** Called as the menu closes. Unless it prevents that, the focus goes back to the button. */
  readonly onClosed?: (event: Event) => void
}

/** A button with words and a chevron, which opens a menu. */
export function MenuButton({ items, onClosed, children, ...button }: MenuProps): ReactNode {
  return (
    <Menu items={items} onClosed={onClosed}>
      <Button {...button}>
        {children}
        <ChevronDown aria-hidden />
      </Button>
    </Menu>
  )
}

/** An ellipsis, which opens a menu. */
export function MoreMenu({
  items,
  onClosed,
  ...button
}: MenuProps & { readonly label: string }): ReactNode {
  return (
    <Menu items={items} onClosed={onClosed}>
      <IconButton icon={Ellipsis} {...button} />
    </Menu>
  )
}

/** The child is the button that opens the menu. */
function Menu({
  items,
  onClosed,
  children,
}: Pick<MenuProps, 'items' | 'onClosed' | 'children'>): ReactNode {
  return (
    <DropdownMenu.Root modal={false}>
      <DropdownMenu.Trigger asChild>{children}</DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content
          className="popup menu"
          sideOffset={4}
          collisionPadding={8}
          align="start"
          onCloseAutoFocus={onClosed}
        >
          {Array.from(
            items.entries(),
            ([place, { label, hint, heading, disabled, depth, staysOpen, isChecked, run }]) => (
              <Fragment key={place + label}>
                {heading && heading !== items[place - 1]?.heading && (
                  <DropdownMenu.Label className="menu-heading">{heading}</DropdownMenu.Label>
                )}
                <DropdownMenu.Item
                  style={depth ? { marginInlineStart: `${depth}em` } : undefined}
                  aria-label={label}
                  aria-description={hint}
                  disabled={disabled}
                  data-checked={isChecked || undefined}
                  onSelect={(event) => {
                    if (staysOpen) event.preventDefault()
                    run()
                  }}
                >
                  {label}
                </DropdownMenu.Item>
              </Fragment>
            ),
          )}
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  )
}
