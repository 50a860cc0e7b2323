import { X } from 'lucide-react'
import { Dialog as Radix } from 'radix-ui'
import type { ReactNode } from 'react'
import { showDialog } from '../stores/screen'
import { IconButton } from './button'

interface DialogProps {
  readonly title: string
  readonly description: string
  readonly wide?: boolean
  readonly onClose?: () => void
  readonly children: ReactNode
}

const closeShown = (): void => showDialog(undefined)

export function Dialog({
  title,
  description,
  wide,
  onClose = closeShown,
  children,
}: DialogProps): ReactNode {
  return (
    <Radix.Root open onOpenChange={onClose}>
      <Radix.Portal>
        <Radix.Overlay className="overlay" />
        <Radix.Content className="popup dialog stack" data-wide={wide}>
          <Radix.Title>{title}</Radix.Title>
          <Radix.Description className="muted">{description}</Radix.Description>
          {children}
          <Radix.Close asChild>
            <IconButton icon={X} label="Close" className="icon close" />
          </Radix.Close>
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  )
}
