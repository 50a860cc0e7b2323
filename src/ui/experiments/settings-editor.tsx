import { X } from 'lucide-react'
import type { ReactNode } from 'react'
import { layOver, replacing, type Settings } from '../../experiments/overlay'
import { type AgentFile, agentSchema, withoutPresets } from '../../formats/agent-file'
import { valueAt, withValueAt } from '../../lib/json-path'
import { jsonObjectSchema, type Model } from '../../log/request'
import { describeModel } from '../../providers/apis'
import { withOwnQuirks } from '../../providers/model'
import { numberParametersOf, type ParameterPath } from '../../providers/parameters'
import { resolve, type ToolEntry } from '../../tools/entries'
import { EffortRow } from '../base/connections/effort-row'
import { ModelRow, useModelItems } from '../base/connections/model-menu'
import { IconButton } from '../base/controls/button'
import { Editor } from '../base/controls/editor'
import { Check, EditorField, SelectField } from '../base/controls/fields'
import { MenuButton, type MenuItem } from '../base/controls/menu'
import { LiveJson, LiveNumber } from './live-field'

interface FieldProps {
  /** The agent with these settings in force. */
  readonly agent: AgentFile
  readonly under: Settings
  readonly value: unknown
  readonly onChange: (value: unknown) => void
}

const FIELDS = new Map<string, readonly [label: string, Field: (props: FieldProps) => ReactNode]>([
  [
    'system',
    [
      'System prompt',
      ({ agent, onChange }) => (
        <EditorField label="System prompt" value={agent.system} onChange={onChange} />
      ),
    ],
  ],
  ['model', ['Model and parameters', ModelField]],
  ['tools', ['Tools', ToolsField]],
  [
    'strategy',
    [
      'Strategy',
      ({ agent, onChange }) => (
        <SelectField
          label="Strategy"
          options={['react', 'plan']}
          value={agent.strategy}
          onChange={onChange}
        />
      ),
    ],
  ],
])

interface EditorProps {
  readonly settings: Settings
  /** What they are laid over. */
  readonly under: Settings
  readonly agent: AgentFile
  /** Further ways to fill in the settings, for the menu. */
  readonly more: readonly MenuItem[]
  readonly onChange: (settings: Settings) => void
}

/** The settings that an agent or a variant sets, and a menu to set more. */
export function SettingsEditor({ settings, under, agent, more, onChange }: EditorProps): ReactNode {
  const inForce: Settings = withoutPresets(agent)

  const set = (key: string, value: unknown): void => {
    const { [key]: _, ...others } = settings
    if (key !== 'model') agentSchema.parse({ [key]: layOver(under, { [key]: value })[key] })
    onChange(value === undefined ? others : { ...settings, [key]: value })
  }

  const additions = [...FIELDS]
    .filter(([key]) => !(key in settings))
    .map(([key, [label]]) => ({ label, run: () => set(key, key === 'model' ? {} : inForce[key]) }))

  return (
    <>
      {Object.entries(settings).map(([key, value]) => {
        const [label = key, Field] = FIELDS.get(key) ?? []
        const field = { value, onChange: (changed: unknown) => set(key, changed) }

        return (
          <div key={key} className="stack setting">
            {Field ? (
              <Field agent={agent} under={under} {...field} />
            ) : (
              <LiveJson label={label} {...field} />
            )}
            <IconButton
              icon={X}
              label={`Unset ${label.toLowerCase()}`}
              className="icon unset"
              onClick={() => set(key, undefined)}
            />
          </div>
        )
      })}
      <MenuButton items={[...additions, ...more]} look="quiet">
        Change
      </MenuButton>
    </>
  )
}

export function ModelPicker({
  label,
  model,
  under,
  onChange,
}: {
  readonly label: string
  readonly model: Model
  readonly under: Settings
  readonly onChange: (model: Settings) => void
}): ReactNode {
  const items = useModelItems(model, async (chosen) =>
    onChange(jsonObjectSchema.parse(replacing(under, { model: withOwnQuirks(chosen) }).model)),
  )

  return <ModelRow label={label} chosen={describeModel(model)} items={items} />
}

function ModelField({ agent: { model }, under, value, onChange }: FieldProps): ReactNode {
  const own = jsonObjectSchema.parse(value)

  // One that is emptied here, but set in what lies under, is hidden with `null`.
  const setParameter = ([name, ...path]: ParameterPath, parameter: unknown): void => {
    const hidden = valueAt(under, ['model', 'params', name]) === undefined ? undefined : null
    const changed = withValueAt(model.params[name], path, parameter) ?? hidden
    onChange({ ...own, params: withValueAt(own.params, [name], changed) ?? {} })
  }

  return (
    <>
      <ModelPicker label="Model" model={model} under={under} onChange={onChange} />
      <div className="halves">
        {numberParametersOf(model).map(({ label, path, schema }) => (
          <div key={label}>
            <LiveNumber
              label={label}
              placeholder="Default"
              value={schema.safeParse(valueAt(model.params, path)).data}
              onChange={(number) => setParameter(path, schema.optional().parse(number))}
            />
          </div>
        ))}
      </div>
      <EffortRow model={model} onChange={setParameter} />
      <LiveJson
        label="Parameters"
        hint={
          own.params && Object.values(own.params).includes(null)
            ? 'One that is null is not sent.'
            : undefined
        }
        value={own.params ?? {}}
        onChange={(params) => onChange({ ...own, params: jsonObjectSchema.parse(params ?? {}) })}
      />
    </>
  )
}

function ToolsField({ agent: { tools }, onChange }: FieldProps): ReactNode {
  const replace = (tool: ToolEntry, changes: object): void =>
    onChange(tools.map((other) => (other === tool ? { ...tool, ...changes } : other)))

  return (
    <details>
      <summary>Tools, and their descriptions</summary>
      <div className="stack">
        {tools.map((tool) => (
          <div key={tool.name} className="field">
            <Check
              label={tool.name}
              value={tool.enabled !== false}
              onChange={(on) => replace(tool, { enabled: on ? undefined : false })}
            />
            {tool.kind !== 'builtin' && (
              <Editor
                label={`Description of ${tool.name}`}
                value={resolve(tool).description}
                onChange={(description) => replace(tool, { description })}
              />
            )}
          </div>
        ))}
      </div>
    </details>
  )
}
