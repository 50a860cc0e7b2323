import type { ReactNode } from 'react'
import { DEFAULT_TIMEOUT_MS } from '../../../experiments/command/command'
import { DEFAULT_CAP } from '../../../experiments/running/pace'
import { sharedIn, withSimulation } from '../../../experiments/workbench/column-settings'
import type { Experiment } from '../../../formats/experiment-file'
import { Check, EditorField, SelectField } from '../../base/controls/fields'
import { binder } from '../../base/controls/use-fields'
import { LiveNumber } from '../live-field'
import type { Editing } from '../use-experiment'
import { AgentSettings, ColumnSettings } from './agent-settings'
import { FormPane } from './form-pane'
import type { Edited } from './use-edited'

const MODES: Record<Experiment['mode'], string> = {
  run: 'The whole turn',
  reply: 'Only the next reply, with no tool run',
}

const ABLATIONS = {
  none: 'Nothing',
  prompt: 'Each paragraph of the system prompt',
  tools: 'Each tool',
}

export function MoreTab({ edited }: { readonly edited: Edited }): ReactNode {
  const { experiment, change } = edited
  const { description = '', start, fromStep, command } = experiment

  return (
    <FormPane edited={edited}>
      <EditorField
        label="Description"
        value={description}
        onChange={(text) => change({ description: text || undefined })}
      />
      {start && !fromStep && (
        <p className="muted">
          Each run goes on from the stop. The steps before it are{' '}
          {command ? 'answered from the recording' : 'not run again'}.
        </p>
      )}
      <Section title="Runs">
        <Amounts {...edited} />
        <OwnLoop {...edited} />
      </Section>
      <Section title="Agent">
        <AgentSettings edited={edited} />
      </Section>
      <Section key={edited.place} title="This column">
        <ColumnSettings edited={edited} />
      </Section>
    </FormPane>
  )
}

interface SectionProps {
  readonly title: string
  readonly children: ReactNode
}

function Section({ title, children }: SectionProps): ReactNode {
  return (
    <section className="stack setup-section" aria-label={title}>
      <h3>{title}</h3>
      {children}
    </section>
  )
}

function Amounts({ experiment, change }: Editing): ReactNode {
  const { command, cap } = experiment
  const bind = binder<Partial<Experiment>>(experiment, change)
  const bindCap = binder(cap, (changes) => change({ cap: { ...cap, ...changes } }))

  return (
    <div className="stack options numbers">
      <LiveNumber label="Repeats" {...bind('repeats')} />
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
  )
}

/** What a command cannot take. It shows there only where a file has set it, so that it can be taken out. */
function OwnLoop({ experiment, change }: Editing): ReactNode {
  const { command, fromStep, prompt, mode, ablate, fallback } = experiment

  return (
    <>
      {(!(command || fromStep) || prompt) && (
        <EditorField
          label="Message"
          hint="What each case sends, with its value for each {{name}}."
          value={prompt}
          onChange={(text) => change({ prompt: text })}
        />
      )}
      {(!command || mode !== 'run') && (
        <SelectField<Experiment['mode']>
          label="Each run is"
          options={['run', 'reply']}
          nameOf={(which) => MODES[which]}
          value={mode}
          onChange={(to) => change({ mode: to })}
        />
      )}
      {(!command || ablate) && (
        <SelectField<keyof typeof ABLATIONS>
          label="Also drop, one at a time"
          hint="Adds a column for each, made from the baseline."
          options={['none', 'prompt', 'tools']}
          nameOf={(what) => ABLATIONS[what]}
          value={ablate ?? 'none'}
          onChange={(what) => change({ ablate: what === 'none' ? undefined : what })}
        />
      )}
      {(!command || fallback !== undefined) && (
        <EditorField
          label="Fallback result"
          hint="For a manual tool's call that no saved result fits. Without it, the call asks in its cell."
          value={fallback ?? ''}
          onChange={(text) => change({ fallback: text || undefined })}
        />
      )}
      {!command && (
        <div className="field">
          <Check
            label="Simulate tool results"
            value={sharedIn(experiment).simulate === true}
            onChange={(isOn) => change({ agent: withSimulation(experiment, isOn) })}
          />
          <small className="muted">
            A model makes up the result of each call that would ask in its cell. That takes a
            request, which counts toward the cap.
          </small>
        </div>
      )}
    </>
  )
}
