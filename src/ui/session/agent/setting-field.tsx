import { RotateCcw } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { type AgentFile, agentSchema } from '../../../formats/agent-file'
import { sameJson } from '../../../lib/json'
import { Button, IconButton } from '../../base/controls/button'
import { Editor } from '../../base/controls/editor'
import { Check } from '../../base/controls/fields'
import { useProblem } from '../../base/controls/problem'
import { toJson } from '../../base/format'
import { isPast } from '../../base/stores/cursor'
import { changeAgent } from '../../base/stores/debugging'
import { useSession } from '../../base/stores/session'
import { useUnsavedEdit } from '../../base/stores/unsaved'
import type { Setting } from './sections'
import { valueIn, withSetting } from './settings'

const DEFAULTS = agentSchema.parse({})

interface SettingProps {
  readonly setting: Setting
  readonly agent: AgentFile
}

async function save({ agent, setting }: SettingProps, value: unknown): Promise<void> {
  const change = withSetting(agent, setting, value)
  if (!sameJson(valueIn({ ...agent, ...change }, setting), valueIn(agent, setting)))
    await changeAgent(change)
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

  // Once the saved value changes, the typed text is dropped, even if the old value comes back.
  if (typed && typed.over !== saved) setTyped(undefined)
  const text = typed?.text ?? saved

  const isUnsaved = text !== saved && (!typed?.isSent || Boolean(problem))
  useUnsavedEdit(isUnsaved)

  const onChange = (next: string): void => {
    setTyped({ over: saved, text: next })
    void guard(() => withSetting(agent, setting, fromText(setting, next)))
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
      <Check label={label} value={value === true} onChange={(on) => guard(() => save(props, on))} />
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
        <Editor
          language={kind === 'json' ? kind : undefined}
          value={text}
          {...{ label, onChange, onBlur }}
        />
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
