import type { ComponentProps, ReactNode } from 'react'
import { Button } from '../controls/button'
import { MenuButton } from '../controls/menu'
import { changeAgent } from '../stores/debugging'
import { showDialog } from '../stores/screen'
import { useView } from '../stores/session'
import { agentOf } from '../stores/sessions'
import { ConnectionDialog } from './lazy'
import { useModelItems } from './model-menu'

interface ConnectButtonProps extends ComponentProps<typeof Button> {
  /** Called once the session has its model. */
  readonly onConnected?: () => Promise<void>
}

/** Gives the session a real model: one that the user has used, or one of a new connection. */
export function ConnectButton({ onConnected, ...button }: ConnectButtonProps): ReactNode {
  const { model } = agentOf(useView().state)
  // The first item is the demo model, which knows only the examples.
  const [, ...saved] = useModelItems(model, (chosen) =>
    changeAgent({ model: chosen }).then(onConnected),
  )
  const add = (): void => showDialog(<ConnectionDialog onConnected={onConnected} />)

  if (saved.length === 0)
    return (
      <Button {...button} onClick={add}>
        Connect a model
      </Button>
    )

  return (
    <MenuButton {...button} items={[...saved, { label: 'Another connection', run: add }]}>
      Connect a model
    </MenuButton>
  )
}
