import { RotateCcw } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { type AgentFile, agentSchema } from '../../formats/agent-file'
import { sameJson } from '../../log/json'
import { jsonObjectSchema } from '../../log/request'
import { IconButton } from '../controls/button'
import { Editor } from '../controls/editor'
import { useProblem } from '../controls/problem'
import { toJson } from '../format'
import { changeAgent } from '../stores/debugging'
import type { Setting } from './sections'

const DEFAULTS = agentSchema.parse({})

interface SettingProps {
  readonly setting: Setting
  readonly agent: AgentFile
}

function valueIn(agent: AgentFile, { key, field }: Setting): unknown {
  return field === undefined ? agent[key] : jsonObjectSchema.parse(agent[key])[field]
}

/** An absent value takes its default. One that the schema refuses changes nothing. */
async function save({ agent, setting }: SettingProps, value: unknown): Promise<void> {
  const { key, field } = setting
  const whole =
    field === undefined ? value : { ...jsonObjectSchema.parse(agent[key]), [field]: value }
  const changed = agentSchema.parse({ [key]: whole })[key]

  if (!sameJson(changed, agent[key])) await changeAgent({ [key]: changed })
}

function fromText({ kind }: Setting, text: string): unknown {
  if (kind === 'prompt') return text
  if (text.trim() === '') return undefined
  return kind === 'number' ? Number(text) : JSON.parse(text)
}

/** Saves when it loses the focus. What is typed stays until it has been saved. */
export function SettingField(props: SettingProps): ReactNode {
  const { setting, agent } = props
  const { label, kind, hint, key, field } = setting
  const value = valueIn(agent, setting)
  const saved = typeof value === 'string' ? value : toJson(value)

  const [typed, setTyped] = useState<{ over: string; text: string }>()
  const [problem, guard] = useProblem()
  const text = typed?.over === saved ? typed.text : saved

  const onChange = (next: string): void => setTyped({ over: saved, text: next })
  const onBlur = (): void => void guard(() => save(props, fromText(setting, text)))

  const canReset =
    field !== undefined && key !== 'model' && !sameJson(value, valueIn(DEFAULTS, setting))
  const reset = (): void => {
    setTyped(undefined)
    void guard(() => save(props, undefined))
  }

  if (kind === 'switch') {
    return (
      <label className="check">
        <input
          type="checkbox"
          checked={value === true}
          onChange={({ target }) => guard(() => save(props, target.checked))}
        />
        {label}
      </label>
    )
  }

  return (
    <div className="field">
      <div className="heading">
        <span>{label}</span>
        {canReset && (
          <IconButton icon={RotateCcw} label={`Reset ${label.toLowerCase()}`} onClick={reset} />
        )}
        {kind === 'number' && (
          <input
            type="number"
            step="any"
            aria-label={label}
            placeholder="None"
            value={text}
            onChange={(e) => onChange(e.target.value)}
            onBlur={onBlur}
          />
        )}
      </div>
      {kind !== 'number' && (
        <Editor json={kind === 'json'} value={text} {...{ label, onChange, onBlur }} />
      )}
      {problem || (hint && <small className="muted">{hint}</small>)}
    </div>
  )
}
