import './palette.css'
import { Command } from 'cmdk'
import { type ReactNode, useState } from 'react'
import { Dialog } from '../../base/controls/dialog'
import { closeDialog } from '../../base/stores/screen'
import { paletteEntries } from './entries'

const SHOWN_IN_A_GROUP = 12

export function Palette(): ReactNode {
  const [entries] = useState(paletteEntries)
  const [typed, setTyped] = useState('')
  const words = typed.toLowerCase().split(/\s+/)

  const groups = Object.entries(entries).map(([heading, items]) => {
    const found = [...items.entries()].filter(([, { label }]) =>
      words.every((word) => `${heading} ${label}`.toLowerCase().includes(word)),
    )
    return { heading, found: found.slice(0, SHOWN_IN_A_GROUP) }
  })

  return (
    <Dialog title="Commands" description="Type a command, or the name of a session.">
      <Command
        label="Command"
        className="palette stack"
        shouldFilter={false}
        vimBindings={false}
        loop
      >
        <Command.Input value={typed} onValueChange={setTyped} />
        <Command.List tabIndex={0}>
          <Command.Empty className="empty">Nothing has that name.</Command.Empty>
          {groups
            .filter(({ found }) => found.length > 0)
            .map(({ heading, found }) => (
              <Command.Group key={heading} heading={heading}>
                {found.map(([place, { label, hint, run }]) => (
                  <Command.Item
                    key={place}
                    value={`${heading} ${place}`}
                    onSelect={() => {
                      closeDialog()
                      run()
                    }}
                  >
                    <span className="clip">{label}</span>
                    <small className="clip muted">{hint}</small>
                  </Command.Item>
                ))}
              </Command.Group>
            ))}
        </Command.List>
      </Command>
    </Dialog>
  )
}
