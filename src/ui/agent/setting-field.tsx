import { RotateCcw } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { type AgentFile, agentSchema } from '../../formats/agent-file'
import { sameJson } from '../../log/json'
import { jsonObjectSchema } from '../../log/request'
import { Button, IconButton } from '../controls/button'
import { Editor } from '../controls/editor'
import { useProblem } from '../controls/problem'
import { toJson } from '../format'
import { isPast } from '../stores/cursor'
import { changeAgent } from '../stores/debugging'
import { useSession } from '../stores/session'
import { useUnsavedEdit } from '../stores/unsaved'
import type { Setting } from './sections'

const DEFAULTS = agentSchema.parse({})

interface SettingProps {
  readonly setting: Setting
  readonly agent: AgentFile
}

function valueIn(agent: AgentFile, { key, field }: Setting): unknown {
  return field === undefined ? agent[key] : jsonObjectSchema.parse(agent[key])[field]
}

/** The agent's key with the setting changed. An absent value takes its default, and a bad one throws. */
function changed({ agent, setting: { key, field } }: SettingProps, value: unknown): unknown {
  const whole =
    field === undefined ? value : { ...jsonObjectSchema.parse(agent[key]), [field]: value }
  return agentSchema.parse({ [key]: whole })[key]
}

async function save(props: SettingProps, value: unknown): Promise<void> {
  const { key } = props.setting
  const whole = changed(props, value)
  if (!sameJson(whole, props.agent[key])) await changeAgent({ [key]: whole })
}

function fromText({ kind }: Setting, text: string): unknown {
  if (kind === 'prompt') return text
  if (text.trim() === '') return undefined
  return kind === 'number' ? Number(text) : JSON.parse(text)
}

/** Checks as the user types, and saves when it loses the focus. */
export function SettingField(props: SettingProps): ReactNode {
  const { setting, agent } = props
  const { label, kind, hint, key, field } = setting
  const value = valueIn(agent, setting)
  const saved = typeof value === 'string' ? value : toJson(value)

  const [typed, setTyped] = useState<{ over: string; text: string; isSent?: boolean }>()
  const [problem, guard] = useProblem()
  const inPast = useSession(({ view }) => isPast(view))

  // Text typed over another value is done with, and must not return if the cursor brings that back.
  if (typed && typed.over !== saved) setTyped(undefined)
  const text = typed?.text ?? saved

  const isUnsaved = text !== saved && (!typed?.isSent || Boolean(problem))
  useUnsavedEdit(isUnsaved)

  const onChange = (next: string): void => {
    setTyped({ over: saved, text: next })
    void guard(() => changed(props, fromText(setting, next)))
  }

  const send = (): void => {
    setTyped({ over: saved, text, isSent: true })
    void guard(() => save(props, fromText(setting, text)))
  }

  // In the past a change makes a fork, which a click elsewhere should not do.
  const onBlur = inPast || text === saved ? undefined : send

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
      {inPast && isUnsaved && (
        <Button once look="primary" className="push" onClick={send}>
          Save in a fork
        </Button>
      )}
      {problem || (hint && <small className="muted">{hint}</small>)}
    </div>
  )
}
