import { RotateCcw } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { flushSync } from 'react-dom'
import type { AgentFile } from '../../../formats/agent-file'
import { parseJson, sameJson } from '../../../lib/json'
import { Button, IconButton } from '../../base/controls/button'
import { Editor } from '../../base/controls/editor'
import { Check } from '../../base/controls/fields'
import { useProblem } from '../../base/controls/problem'
import { useTypedOver } from '../../base/controls/use-typed-over'
import { toJson } from '../../base/format'
import { saveInPast, useIsAtEndOfRun } from '../../base/stores/attachments'
import { isPast } from '../../base/stores/cursor'
import { changeAgent } from '../../base/stores/debugging'
import { useSession } from '../../base/stores/session'
import { useUnsavedEdit } from '../../base/stores/unsaved'
import type { Setting } from './sections'
import { isDefault, valueIn, withSetting } from './settings'
import { SystemEditor } from './system-editor'

interface SettingProps {
  readonly setting: Setting
  readonly agent: AgentFile
  /** Each request may bring another text, such as a prompt with the time in it. It holds still while it is edited. */
  readonly isRewritten?: boolean
}

async function save({ agent, setting }: SettingProps, value: unknown): Promise<void> {
  const change = withSetting(agent, setting, value)
  if (!sameJson(valueIn({ ...agent, ...change }, setting), valueIn(agent, setting)))
    await changeAgent(change, agent)
}

function fromText({ kind }: Setting, text: string): unknown {
  if (kind === 'prompt') return text
  if (kind === 'line') return text.trim()
  if (text.trim() === '') return undefined
  return kind === 'number' ? Number(text) : parseJson(text)
}

interface SettingsProps {
  readonly settings: readonly Setting[]
  readonly agent: AgentFile
}

export function SettingFields({ settings, agent }: SettingsProps): ReactNode {
  return settings.map((setting) => (
    <SettingField key={setting.label} setting={setting} agent={agent} />
  ))
}

/** Checks as the user types, and saves when it loses the focus. */
export function SettingField(props: SettingProps): ReactNode {
  const { setting, agent, isRewritten } = props
  const { label, kind, hint, key, field } = setting
  const value = valueIn(agent, setting)
  const saved = typeof value === 'string' ? value : toJson(value)

  const [isSent, setIsSent] = useState(false)
  const [typed, setTyped, over] = useTypedOver(saved, isRewritten)
  const [problem, guard] = useProblem(over)
  const isRunOver = useIsAtEndOfRun()
  const inPast = useSession(({ view }) => isPast(view)) || isRunOver

  const text = typed ?? saved
  const isUnsaved = text !== over && (!isSent || Boolean(problem))
  const discard = (): Promise<void> => guard(() => setTyped(undefined))
  useUnsavedEdit(isUnsaved, { name: `the Agent panel's “${label}”`, onDiscard: discard })

  const onChange = (next: string): void => {
    setTyped(next)
    setIsSent(false)
    void guard(() => withSetting(agent, setting, fromText(setting, next)))
  }

  const send = (): void => {
    // A fork that takes this text must not ask whether to discard it.
    flushSync(() => setIsSent(true))
    const seen = isRewritten ? { ...agent, [key]: over } : agent

    void guard(async () => {
      await save({ setting, agent: seen }, fromText(setting, text))
      if (isRewritten) setTyped(undefined)
    })
  }

  // In the past a change makes a fork, which a click elsewhere should not do.
  const onBlur = text === over ? () => setTyped(undefined) : inPast ? undefined : send
  const onFocus = isRewritten && typed === undefined ? () => onChange(text) : undefined

  const canReset = field !== undefined && key !== 'model' && !isDefault(agent, setting)
  const reset = (): void => {
    flushSync(() => setTyped(undefined))
    void guard(() => save(props, undefined))
  }

  if (kind === 'switch') {
    return (
      <>
        <Check
          label={label}
          value={value === true}
          onChange={(on) => guard(() => save(props, on))}
        />
        {hint && <small className="muted">{hint}</small>}
      </>
    )
  }

  const foot = (
    <>
      {isUnsaved && (inPast || problem) && (
        <div className="row">
          <Button look="quiet" className="push" onClick={discard}>
            Cancel
          </Button>
          {inPast && (
            <Button look="primary" onClick={send}>
              {saveInPast()}
            </Button>
          )}
        </div>
      )}
      {problem || (hint && <small className="muted">{hint}</small>)}
    </>
  )

  if (key === 'system') {
    return (
      <SystemEditor
        value={text}
        variables={isRewritten ? undefined : agent.variables}
        // The focus moves about between the editor's own controls.
        onBlur={isSent && typed !== undefined ? undefined : onBlur}
        {...{ label, saved, onChange, onFocus }}
      >
        {foot}
      </SystemEditor>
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
            placeholder={setting.path ? 'Default' : 'None'}
            value={text}
            onChange={(e) => onChange(e.target.value)}
            onBlur={onBlur}
          />
        )}
      </div>
      {kind === 'line' && (
        <input
          aria-label={label}
          value={text}
          onChange={(e) => onChange(e.target.value)}
          onBlur={onBlur}
        />
      )}
      {(kind === 'prompt' || kind === 'json') && (
        <Editor
          language={kind === 'json' ? kind : undefined}
          value={text}
          {...{ label, onChange, onBlur }}
        />
      )}
      {foot}
    </div>
  )
}
