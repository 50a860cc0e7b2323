import { type ReactNode, useState } from 'react'
import { LISTENERS } from '../../../../plugins/user-hooks/names'
import {
  type HookEntry,
  hookEntrySchema,
  hooksSchema,
  pluginNameOf,
} from '../../../../plugins/user-hooks/state'
import type { CodeProblem } from '../../../../worker/api'
import { Dialog, DialogFoot } from '../../../base/controls/dialog'
import { EditorField, TextField } from '../../../base/controls/fields'
import { Problem, useProblem } from '../../../base/controls/problem'
import { assertLoads, useCodeProblem } from '../../../base/controls/use-code-problem'
import { useFields } from '../../../base/controls/use-fields'
import { changeAgent } from '../../../base/stores/debugging'
import { enable } from '../../../base/stores/grants'
import { closeDialog } from '../../../base/stores/screen'
import { useSession } from '../../../base/stores/session'

interface HookDialogProps {
  readonly hooks: HookEntry[]
  /** One of `hooks`, or a new hook. */
  readonly entry: HookEntry
}

/** What the hook last threw in this session, unless the hooks have changed since. */
function lastThrown(entry: HookEntry): CodeProblem | undefined {
  const { trace, at } = useSession.getState().view
  const last = trace.log
    .eventsIn(0, at)
    .findLast(({ type, data }) =>
      type === 'hook/error'
        ? data.plugin === pluginNameOf(entry)
        : type === 'session/config' && data.changes.hooks,
    )

  return last?.type === 'hook/error'
    ? { message: `In ${last.data.hook}: ${last.data.message}`, line: last.data.line }
    : undefined
}

export function HookDialog({ hooks, entry }: HookDialogProps): ReactNode {
  const { values, bind, isDirty } = useFields(() => entry)
  const [thrown] = useState(() => lastThrown(entry))
  const [problem, guard] = useProblem()
  const isNew = !hooks.includes(entry)
  const fault =
    useCodeProblem('hook', values.code) ?? (values.code === entry.code ? thrown : undefined)

  const save = async (): Promise<void> => {
    const saved = hookEntrySchema.parse(values)
    const all = hooksSchema.parse(
      isNew ? [...hooks, saved] : hooks.with(hooks.indexOf(entry), saved),
    )
    await assertLoads('hook', saved.code)

    await enable(saved.code)
    await changeAgent({ hooks: all })
    closeDialog()
  }

  return (
    <Dialog
      title={isNew ? 'Add hook' : `Hook ${entry.name}`}
      description="A module that exports listeners. Each call starts it afresh, so keep state in agent.memory."
      size="wide"
      isDirty={isDirty}
    >
      <div className="columns">
        <div className="stack hook-code">
          <TextField label="Name" {...bind('name')} />
          <EditorField label="Code" language="javascript" problem={fault} {...bind('code')} />
        </div>
        <Reference />
      </div>
      <DialogFoot action="Save" onAction={() => guard(save)}>
        {problem || (fault && <Problem>{fault.message}</Problem>)}
      </DialogFoot>
    </Dialog>
  )
}

function Reference(): ReactNode {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
    <section className="stack reference" aria-label="Reference" tabIndex={0}>
      <h3>The agent</h3>
      <p>
        Read <code>turn</code>, <code>step</code>, <code>node</code>, <code>reply</code>,{' '}
        <code>files</code>, <code>variables</code> and <code>await messages()</code>. Call{' '}
        <code>inject</code>, <code>steer</code>, <code>followup</code>, <code>peer</code>,{' '}
        <code>cancel</code> or <code>halt</code> with a text.
      </p>
      <h3>Listeners</h3>
      <p>
        One that has <code>next</code> calls it, or returns a value in its place. One with a dot
        fires under the plan strategy, and may set its event's fields or throw{' '}
        <code>new StepAbortError()</code>.
      </p>
      <ul>
        {Object.entries(LISTENERS).map(([name, parameters]) => (
          <li key={name}>
            <code>
              {name}
              <span className="muted">{parameters}</span>
            </code>
          </li>
        ))}
      </ul>
    </section>
  )
}
