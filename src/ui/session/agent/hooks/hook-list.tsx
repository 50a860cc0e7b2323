import { Plus } from 'lucide-react'
import type { ReactNode } from 'react'
import type { AgentFile } from '../../../../formats/agent-file'
import { freeName } from '../../../../lib/named-list'
import { count } from '../../../../lib/numbers'
import type { HookEntry } from '../../../../plugins/user-hooks/state'
import { HOOK_TEMPLATES } from '../../../../plugins/user-hooks/templates'
import { EntryRow } from '../../../base/controls/entry-row'
import { MenuButton } from '../../../base/controls/menu'
import { changeAgent } from '../../../base/stores/debugging'
import { attempt } from '../../../base/stores/notices'
import { showDialog } from '../../../base/stores/screen'
import { changeWithUndo } from '../undoable-change'
import { HookDialog } from './hook-dialog'

function setHooks(hooks: HookEntry[]): void {
  attempt(changeAgent({ hooks }))
}

export function HookList({ agent }: { readonly agent: AgentFile }): ReactNode {
  const { hooks } = agent
  const open = (entry: HookEntry): void => showDialog(<HookDialog hooks={hooks} entry={entry} />)
  const templates = HOOK_TEMPLATES.map(({ label, hint, name, code }) => ({
    label,
    hint,
    run: () => open({ name: freeName(name, hooks), code }),
  }))

  const remove = (hook: HookEntry): void => {
    const others = hooks.filter((other) => other !== hook)
    attempt(changeWithUndo(agent, { hooks: others }, `Removed ${hook.name}.`))
  }

  return (
    <>
      <MenuButton items={templates} icon={Plus}>
        Add hook
      </MenuButton>
      {hooks.length === 0 && (
        <small className="muted">Your own JavaScript, at any point of the loop.</small>
      )}

      <ul className="entries" aria-label="Hooks">
        {hooks.map((hook, place) => (
          <EntryRow
            key={hook.name}
            name={hook.name}
            note={count(hook.code.trim().split('\n').length, 'line')}
            isOn={hook.enabled !== false}
            onSwitch={(on) =>
              setHooks(hooks.with(place, { ...hook, enabled: on ? undefined : false }))
            }
            onOpen={() => open(hook)}
            actions={[
              {
                label: 'Move up',
                hint: 'An earlier hook wraps the later ones',
                disabled: place === 0,
                run: () => setHooks(hooks.toSpliced(place, 1).toSpliced(place - 1, 0, hook)),
              },
              { label: 'Remove', run: () => remove(hook) },
            ]}
          />
        ))}
      </ul>
    </>
  )
}
