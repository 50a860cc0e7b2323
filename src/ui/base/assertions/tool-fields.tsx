import { Plus, X } from 'lucide-react'
import { Fragment, type ReactNode, useId } from 'react'
import {
  BLANK_TOOL,
  isBlankArgument,
  parametersOf,
  type ToolFields,
} from '../../../experiments/workbench/assertion-form'
import { Button, IconButton } from '../controls/button'
import { Check, Select } from '../controls/fields'
import type { FormProps } from './form-props'
import { NumberField } from './number-field'
import { ToolPicker } from './tool-picker'

const COUNTED = ['Steps', 'Tool calls']

interface RangeProps {
  readonly tool: ToolFields
  /** What holds if no least number is given. */
  readonly least: string
  readonly onChange: (tool: ToolFields) => void
}

function Range({ tool, least, onChange }: RangeProps): ReactNode {
  return (
    <div className="row wrap">
      <NumberField
        label="At least"
        placeholder={least}
        value={tool.min}
        onChange={(min) => onChange({ ...tool, min })}
      />
      <NumberField
        label="At most"
        placeholder="Any"
        value={tool.max}
        onChange={(max) => onChange({ ...tool, max })}
      />
    </div>
  )
}

export function UsedToolFields({ form, tools, change, problemIn }: FormProps): ReactNode {
  const used = form.tools

  return (
    <>
      {Array.from(used.entries(), ([place, tool]) => {
        const onChange = (changed: ToolFields): void => change({ tools: used.with(place, changed) })

        return (
          <Fragment key={place}>
            <div className="row">
              <ToolPicker {...{ tool, tools, onChange }} />
              {used.length > 1 && (
                <IconButton
                  icon={X}
                  label={`Remove tool ${place + 1}`}
                  onClick={() => change({ tools: used.toSpliced(place, 1) })}
                />
              )}
            </div>
            {problemIn(`tool ${place}`)}
            <Range least="1" {...{ tool, onChange }} />
            {problemIn(`range ${place}`)}
          </Fragment>
        )
      })}
      <Button
        look="quiet"
        className="link"
        icon={Plus}
        onClick={() => change({ tools: [...used, BLANK_TOOL] })}
      >
        {form.isNegated ? 'Nor another tool' : 'And another tool'}
      </Button>
    </>
  )
}

export function StepFields({ form, tools, change, problemIn }: FormProps): ReactNode {
  const [tool = BLANK_TOOL] = form.tools
  const onChange = (changed: ToolFields): void => change({ tools: form.tools.with(0, changed) })

  return (
    <>
      <div className="row">
        <Select
          label="What is counted"
          options={COUNTED}
          value={form.countsCalls ? 'Tool calls' : 'Steps'}
          onChange={(counted) => change({ countsCalls: counted === 'Tool calls' })}
        />
        {form.countsCalls && <ToolPicker blank="Of any tool" {...{ tool, tools, onChange }} />}
      </div>
      {problemIn('tool 0')}
      <Range least="0" {...{ tool, onChange }} />
      {problemIn('range 0')}
    </>
  )
}

/** A blank row always waits under the arguments. */
export function ArgumentFields({ form, tools, change, problemIn }: FormProps): ReactNode {
  const namesId = useId()
  const [tool = BLANK_TOOL] = form.tools
  const last = form.args.at(-1)
  const args = last && isBlankArgument(last) ? form.args : [...form.args, { name: '', value: '' }]

  return (
    <>
      <div className="row">
        <ToolPicker
          {...{ tool, tools }}
          onChange={(changed) => change({ tools: form.tools.with(0, changed) })}
        />
      </div>
      {problemIn('tool 0')}
      <datalist id={namesId}>
        {Object.keys(parametersOf(tool.name, tools ?? [])).map((name) => (
          <option key={name} value={name} />
        ))}
      </datalist>
      {Array.from(args.entries(), ([place, argument]) => {
        const set = (field: 'name' | 'value', text: string): void =>
          change({ args: args.with(place, { ...argument, [field]: text }) })

        return (
          <Fragment key={place}>
            <div className="row">
              <input
                aria-label={`Argument ${place + 1}`}
                autoComplete="off"
                list={namesId}
                placeholder="Argument"
                value={argument.name}
                onChange={(event) => set('name', event.target.value)}
              />
              <input
                aria-label={`Value of argument ${place + 1}`}
                autoComplete="off"
                placeholder="Value, or {{column}}"
                value={argument.value}
                onChange={(event) => set('value', event.target.value)}
              />
              <IconButton
                icon={X}
                label={`Remove argument ${place + 1}`}
                disabled={place === args.length - 1}
                onClick={() => change({ args: args.toSpliced(place, 1) })}
              />
            </div>
            {problemIn(`argument ${place}`)}
          </Fragment>
        )
      })}
      <Check
        label="And no other arguments"
        value={form.isExact}
        onChange={(isExact) => change({ isExact })}
      />
    </>
  )
}
