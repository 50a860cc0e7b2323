import type { LucideIcon } from 'lucide-react'
import type { ComponentProps, ReactNode } from 'react'

interface ButtonProps extends ComponentProps<'button'> {
  readonly icon?: LucideIcon
  /** Both clicks of a double click count. */
  readonly repeats?: boolean
  readonly look?: 'plain' | 'primary' | 'quiet'
}

export function Button({
  icon: Icon,
  look = 'plain',
  children,
  className = '',
  repeats,
  ...rest
}: ButtonProps): ReactNode {
  return (
    <button
      type="button"
      className={`button ${look} ${className}`}
      data-repeats={repeats || undefined}
      {...rest}
    >
      {Icon && <Icon aria-hidden />}
      {children}
    </button>
  )
}

interface IconButtonProps extends Omit<ButtonProps, 'children'> {
  readonly icon: LucideIcon
  readonly label: string
}

export function IconButton({ label, look = 'quiet', ...rest }: IconButtonProps): ReactNode {
  return <Button className="icon" look={look} aria-label={label} title={label} {...rest} />
}
