import type { ReactNode } from 'react'
import type { KnownTool, ToolFields } from '../../../experiments/workbench/assertion-form'
import { Select } from '../controls/fields'

/** No tool can have this name. */
const BY_PATTERN = 'By a pattern…'

interface PickerProps {
  readonly tool: ToolFields
  readonly tools: readonly KnownTool[] | undefined
  /** What it is called to name none. */
  readonly blank?: string
  readonly onChange: (tool: ToolFields) => void
}

/** One of the agent's tools, or a pattern. Where its tools are not known, the name is typed. */
export function ToolPicker({
  tool,
  tools,
  blank = 'Choose a tool',
  onChange,
}: PickerProps): ReactNode {
  const { name, isPattern } = tool
  const names = new Set(['', ...(tools ?? []).map((known) => known.name), isPattern ? '' : name])

  const pick = (picked: string): void =>
    onChange({
      ...tool,
      isPattern: picked === BY_PATTERN,
      name: picked === BY_PATTERN ? name : picked,
    })

  return (
    <>
      {tools && (
        <Select
          label="Tool"
          options={[...names, BY_PATTERN]}
          nameOf={(option) => option || blank}
          value={isPattern ? BY_PATTERN : name}
          onChange={pick}
        />
      )}
      {(!tools || isPattern) && (
        <input
          aria-label={tools ? 'Tool pattern' : 'Tool'}
          autoComplete="off"
          placeholder="get_*, or {{tool}}"
          value={name}
          onChange={(event) => onChange({ ...tool, name: event.target.value })}
        />
      )}
    </>
  )
}
