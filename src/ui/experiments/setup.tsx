import type { ReactNode } from 'react'
import { DEFAULT_TIMEOUT_MS } from '../../experiments/command'
import { baseOf } from '../../experiments/grid'
import { DEFAULT_CAP } from '../../experiments/pace'
import type { Experiment } from '../../formats/experiment-file'
import { EditorField, SelectField } from '../base/controls/fields'
import { binder } from '../base/controls/use-fields'
import { AssertionsEditor } from './assertions-editor'
import { CasesEditor } from './cases-editor'
import { LiveNumber } from './live-field'
import { ModelPicker } from './settings-editor'
import { useSummary } from './use-asked'
import { type Editing, useIsReadOnly } from './use-experiment'
import { AgentEditor, VariantsEditor } from './variants-editor'

const MODES: Record<Experiment['mode'], string> = {
  run: 'The whole turn',
  reply: 'Only the next reply, with no tool run',
}

const SECTIONS = ['Agent', 'Variants', 'Cases', 'Assertions', 'Running'] as const
/** An experiment made from a stop lacks only its assertions, so that section comes first. */
const SECTIONS_AT_STOP = ['Assertions', 'Variants', 'Agent', 'Cases', 'Running'] as const

export function Setup(editing: Editing): ReactNode {
  const { experiment, change } = editing
  const { description, start, command } = experiment
  const isReadOnly = useIsReadOnly()
  const judge = useSummary(({ summary }) => summary?.judge)

  const contents = {
    Agent: <AgentEditor {...editing} />,
    Variants: <VariantsEditor {...editing} />,
    Cases: <CasesEditor {...editing} />,
    Assertions: <AssertionsEditor {...editing} />,
    Running: <Running {...editing} />,
  }

  return (
    <section className="scroller agent setup" aria-label="Setup">
      <div inert={isReadOnly}>
        <div className="stack padded">
          {description && <p className="muted">{description}</p>}
          {start && (
            <p className="muted">
              Each run goes on from the stop. The steps before it are{' '}
              {command ? 'answered from the recording' : 'not run again'}.
            </p>
          )}
        </div>
        {(start ? SECTIONS_AT_STOP : SECTIONS).map((title) => (
          <details key={title} open={title !== 'Agent' && !(start && title === 'Cases')}>
            <summary>{title}</summary>
            <div className="stack">
              {contents[title]}
              {title === 'Assertions' && judge && (
                <ModelPicker
                  label="Judge"
                  model={judge}
                  under={baseOf(command ? { start, agent: {} } : experiment)}
                  onChange={(model) => change({ judge: model })}
                />
              )}
            </div>
          </details>
        ))}
      </div>
    </section>
  )
}

function Running({ experiment, change }: Editing): ReactNode {
  const { command, mode, cap, fallback = '' } = experiment
  const bind = binder<Partial<Experiment>>(experiment, change)
  const bindCap = binder(cap, (changes) => change({ cap: { ...cap, ...changes } }))

  return (
    <>
      {!command && (
        <SelectField<Experiment['mode']>
          label="Each run is"
          options={['run', 'reply']}
          nameOf={(which) => MODES[which]}
          value={mode}
          onChange={(to) => change({ mode: to })}
        />
      )}
      <div className="stack options numbers">
        <LiveNumber label="Repeats" {...bind('repeats')} />
        <LiveNumber label="Share that a case must pass" {...bind('minPassRate')} />
        <LiveNumber label="Runs at a time" {...bind('concurrency')} />
        {command && (
          <LiveNumber
            label="Time for a run, in ms"
            placeholder={String(DEFAULT_TIMEOUT_MS)}
            {...bind('timeoutMs')}
          />
        )}
        <LiveNumber
          label="Cap, in dollars"
          placeholder={String(DEFAULT_CAP.cost)}
          {...bindCap('cost')}
        />
        <LiveNumber
          label="Cap, in tokens"
          placeholder={String(DEFAULT_CAP.tokens)}
          {...bindCap('tokens')}
        />
      </div>
      {!command && (
        <EditorField
          label="Fallback result"
          hint="For a manual tool's call that no mocked result fits."
          value={fallback}
          onChange={(text) => change({ fallback: text || undefined })}
        />
      )}
    </>
  )
}
