import type { ReactNode } from 'react'
import { Dialog } from '../controls/dialog'
import { moveCursor, usePlayback } from '../stores/cursor'
import { useScreen } from '../stores/screen'
import { useSession } from '../stores/session'
import { leaveField } from '../stores/unsaved'
import { COMMANDS } from '../toolbar/commands'

const COMPOSER = [
  { name: 'Send', keys: 'Enter', does: 'Send the message' },
  { name: 'New line', keys: 'Shift+Enter', does: 'Break the line' },
]

export function onShortcut(event: KeyboardEvent): void {
  const { dialog, experiment } = useScreen.getState()
  if (event.ctrlKey || event.metaKey || event.altKey || dialog || experiment !== undefined) return

  const { view } = useSession.getState()
  const keys = `${event.shiftKey ? 'Shift+' : ''}${event.key}`
  const bound = COMMANDS.filter((command) => command.keys === keys)

  if (bound.length === 0) return

  // Also when nothing can run, or one F11 too many would put the browser in full screen.
  event.preventDefault()
  leaveField()

  if (usePlayback.getState().playing) moveCursor(view.at, 'replace')
  else bound.find((command) => command.isEnabled(view))?.run()
}

export function ShortcutsDialog(): ReactNode {
  return (
    <Dialog
      title="Keyboard shortcuts"
      description="The debugger's keys work wherever the focus is."
    >
      <table>
        <tbody>
          {[...COMMANDS, ...COMPOSER].map(({ name, keys, does }) => (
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
