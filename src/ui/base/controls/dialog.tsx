import { X } from 'lucide-react'
import { Dialog as Radix } from 'radix-ui'
import type { ReactNode } from 'react'
import { closeDialog } from '../stores/screen'
import { mayDiscard, useUnsavedEdit } from '../stores/unsaved'
import { Button, IconButton } from './button'

interface DialogProps {
  readonly title: string
  readonly description: string
  readonly size?: 'medium' | 'wide'
  /** Holds typed text, so a stray click or Escape does not close it, and its × asks first. */
  readonly isDirty?: boolean
  readonly onClose?: () => void
  readonly children: ReactNode
}

export function Dialog({
  title,
  description,
  size,
  isDirty,
  onClose = closeDialog,
  children,
}: DialogProps): ReactNode {
  useUnsavedEdit(Boolean(isDirty), 'dialogs')

  const keepOpen = (event: Event): void => {
    if (isDirty) event.preventDefault()
  }

  return (
    <Radix.Root open onOpenChange={() => (!isDirty || mayDiscard()) && onClose()}>
      <Radix.Portal>
        <Radix.Overlay className="overlay" />
        <Radix.Content
          className="popup dialog stack"
          data-size={size}
          onEscapeKeyDown={keepOpen}
          onInteractOutside={keepOpen}
        >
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

interface FootProps {
  /** What went wrong, or anything else to go before the buttons. */
  readonly children?: ReactNode
  readonly action: string
  readonly disabled?: boolean
  readonly onAction: () => void
}

export function DialogFoot({ children, action, disabled, onAction }: FootProps): ReactNode {
  return (
    <div className="row dialog-foot">
      <div className="grow">{children}</div>
      <Button onClick={closeDialog}>Cancel</Button>
      <Button look="primary" once disabled={disabled} onClick={onAction}>
        {action}
      </Button>
    </div>
  )
}
