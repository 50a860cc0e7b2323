import type { ReactNode } from 'react'
import { Dialog } from '../../base/controls/dialog'
import { COMMANDS } from './commands'

const OTHERS = [
  { name: 'All commands', keys: 'Ctrl+K', does: 'Find any command or session. On a Mac, ⌘K' },
  { name: 'Send', keys: 'Enter', does: 'Send the message' },
  { name: 'New line', keys: 'Shift+Enter', does: 'Break the line' },
]

export function ShortcutsDialog(): ReactNode {
  return (
    <Dialog
      title="Keyboard shortcuts"
      description="The debugger's keys work wherever the focus is."
    >
      <table>
        <tbody>
          {[...COMMANDS, ...OTHERS].map(({ name, keys, does }) => (
            <tr key={name}>
              <th scope="row">{name}</th>
              <td>
                <kbd>{keys}</kbd>
              </td>
              <td className="muted">{does}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </Dialog>
  )
}
