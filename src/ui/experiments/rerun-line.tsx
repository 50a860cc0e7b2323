import { type ReactNode, useMemo } from 'react'
import type { Start } from '../../formats/start'
import { oneLine } from '../../lib/shorten'
import { textOf } from '../../log/message'
import { contentAt } from '../../trace/span'
import { countSteps } from '../../trace/steps'
import { Trace } from '../../trace/trace'
import { Select } from '../base/controls/fields'
import { type Editing, useIsReadOnly } from './use-experiment'

const GIST_CHARS = 40

/** Each step of a recording, with what the model did there. */
function stepsIn({ log }: Start): string[] {
  const trace = new Trace(log)

  return trace.steps.slice(0, countSteps(trace, Infinity)).map(({ step, request }) => {
    const tools = request?.calls.map(({ start }) => start.data.name).join(', ')
    const gist = tools || textOf((request && contentAt(request, Infinity)?.content) ?? [])
    return gist ? `Step ${step}: ${oneLine(gist, GIST_CHARS)}` : `Step ${step}`
  })
}

/** Shows the step from which a recording is run again, and lets the user choose another. */
export function RerunLine({ experiment, change }: Editing): ReactNode {
  const { start, fromStep, command, variants } = experiment
  const isReadOnly = useIsReadOnly()
  const isRerun = fromStep !== undefined
  const steps = useMemo(() => (start && isRerun ? stepsIn(start) : []), [start, isRerun])
  if (!start || !isRerun) return null

  const chosen = steps[fromStep - 1] ?? 'The end'
  const kept = command ? 'answered from the recording' : 'kept'
  // At an earlier step the edited message is not there yet, and at a later one it has been read.
  const editsMessage = variants.some(({ edits }) =>
    edits?.some(({ type }) => type === 'surface/replace'),
  )

  return (
    <fieldset className="row model-line rerun-line" disabled={isReadOnly || editsMessage}>
      <span aria-hidden>Rerun from</span>
      <Select
        label="Rerun from"
        options={steps.includes(chosen) ? steps : [...steps, chosen]}
        value={chosen}
        onChange={(step) => change({ fromStep: steps.indexOf(step) + 1 || fromStep })}
      />
      <small className="muted grow">
        {fromStep > 1 ? `The steps before it are ${kept}.` : 'Every step is run again.'}
      </small>
    </fieldset>
  )
}
