import { type ReactNode, useId } from 'react'
import { timesBefore } from '../../../cause/expected/assertions'
import {
  type Choice,
  choicesFor,
  type Expectation,
  forCall,
  isAboutCall,
} from '../../../cause/expected/expectation'
import { glance } from '../../../trace/call-text'
import { Select, SelectField } from '../../base/controls/fields'
import { submitOnCtrlEnter } from '../../base/controls/form'
import { ArgumentTicks, type ChoiceProps } from './argument-ticks'

const LABELS: Record<Choice, (tool: string, isAgain: boolean) => string> = {
  'not-arguments': (tool) => `Not call ${tool} with these arguments`,
  'other-arguments': (tool) => `Call ${tool} with other arguments`,
  'not-tool': (tool, isAgain) => `Not call ${tool} ${isAgain ? 'again' : 'at all'}`,
  'other-tool': () => 'Call another tool instead',
  'not-say': () => 'Not say something',
  say: () => 'Say something',
  'call-tool': () => 'Call a tool',
  judge: () => 'Answer as I describe it to a judge',
}

const FIELDS: Record<Choice, (props: ChoiceProps) => ReactNode> = {
  'not-arguments': ArgumentTicks,
  'other-arguments': (props) => <ArgumentTicks {...props} isEditable />,
  'not-tool': () => null,
  'other-tool': ToolField,
  'call-tool': ToolField,
  'not-say': (props) => <Words {...props} field="unwanted" label="What it should not say" />,
  say: (props) => <Words {...props} field="wanted" label="What it should say" />,
  judge: (props) => <Words {...props} field="rubric" label="What a judge should find" />,
}

/** The few plain answers to what should have happened. The chosen one has its fields under it. */
export function Choices(props: ChoiceProps): ReactNode {
  const { marking, expected, change } = props
  const group = useId()
  const tool = marking.calls[expected.call]?.name ?? ''
  const isAgain = timesBefore(tool, expected, marking) > 0
  const Fields = FIELDS[expected.choice]

  return (
    <fieldset className="wrong-choices">
      <legend>The agent should</legend>
      {marking.calls.length > 1 && <CallPicker {...props} />}
      {choicesFor(marking, expected).map((choice) => (
        <label key={choice} className="check">
          <input
            type="radio"
            name={group}
            checked={choice === expected.choice}
            onChange={() => change({ choice })}
          />
          {LABELS[choice](tool, isAgain)}
        </label>
      ))}
      <div className="stack wrong-fields">
        <Fields {...props} />
      </div>
    </fieldset>
  )
}

function CallPicker({ marking, expected, change }: ChoiceProps): ReactNode {
  const names = marking.calls.map(
    (call, place) => `${place + 1}. ${call.name} ${glance(call.arguments)}`,
  )

  return (
    <Select
      label="Which call"
      options={names}
      value={names[expected.call] ?? ''}
      onChange={(name) => change(forCall(marking, names.indexOf(name)))}
    />
  )
}

function ToolField({ marking, expected, change }: ChoiceProps): ReactNode {
  const wrong = isAboutCall(expected.choice) ? marking.calls[expected.call]?.name : undefined
  const names = marking.tools.map(({ name }) => name).filter((name) => name !== wrong)

  return (
    <SelectField
      label="The tool that it should call"
      options={['', ...names]}
      nameOf={(name) => name || (names.length > 0 ? 'Choose a tool' : 'It has no other tool')}
      value={expected.tool}
      onChange={(tool) => change({ tool })}
    />
  )
}

interface WordsProps extends ChoiceProps {
  readonly field: keyof Pick<Expectation, 'unwanted' | 'wanted' | 'rubric'>
  readonly label: string
}

function Words({ marking, expected, change, field, label }: WordsProps): ReactNode {
  const { answer, place } = marking
  const id = useId()

  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      <textarea
        id={id}
        dir="auto"
        value={expected[field]}
        onChange={(event) => change({ [field]: event.target.value })}
        onKeyDown={submitOnCtrlEnter}
      />
      {answer.step !== place.step && (
        <small className="muted">
          This is checked on the answer that ends the turn, at step {answer.step}.
        </small>
      )}
    </div>
  )
}
