import { Plus, Trash2 } from 'lucide-react'
import { type ReactNode, useMemo } from 'react'
import { baseOf } from '../../experiments/grid'
import { layOver, type Settings, settingsOf } from '../../experiments/overlay'
import { type AgentFile, agentSchema, readAgentFile } from '../../formats/agent-file'
import type { Variant } from '../../formats/experiment-file'
import { freeName } from '../../lib/named-list'
import { oneLine } from '../../lib/shorten'
import { describeEvent } from '../../trace/describe'
import { Button, IconButton } from '../base/controls/button'
import { Check, SelectField } from '../base/controls/fields'
import { useLibrary } from '../base/stores/library'
import { useSession } from '../base/stores/session'
import { agentOf } from '../base/stores/sessions'
import { CommandSettings, Replacements } from './command-changes'
import { LiveJson, LiveText } from './live-field'
import { SettingsEditor } from './settings-editor'
import type { Editing } from './use-experiment'

const ABLATIONS = {
  none: 'Nothing',
  prompt: 'Each paragraph of the system prompt',
  tools: 'Each tool',
}

interface LayerProps {
  readonly isCommand: boolean
  readonly under: Settings
  readonly settings: Settings
  readonly onChange: (settings: Settings) => void
}

/** Edits settings that are laid over `under`. If they make no valid agent, they are edited as JSON. */
function Layer({ isCommand, under, settings, onChange }: LayerProps): ReactNode {
  const saved = useLibrary((store) => store.agents)
  if (isCommand) return <CommandSettings settings={settings} onChange={onChange} />

  const agent = agentSchema.safeParse(layOver(under, settings)).data
  if (!agent)
    return (
      <LiveJson
        label="Settings"
        value={settings}
        onChange={(value) => onChange({ ...Object(value) })}
      />
    )

  const take = (other: AgentFile): void =>
    onChange(settingsOf(other, agentSchema.safeParse(under).data))
  const more = [
    {
      label: "All from the open session's agent",
      run: () => take(agentOf(useSession.getState().view.trace.head)),
    },
    ...saved.map(({ name, file }) => ({
      label: `All from ${name}`,
      hint: 'A saved agent',
      run: () => take(readAgentFile(file)),
    })),
  ]
  return <SettingsEditor {...{ settings, under, agent, more, onChange }} />
}

export function AgentEditor({ experiment, change }: Editing): ReactNode {
  const { start, command } = experiment
  const under = useMemo(() => baseOf({ start, agent: {} }), [start])

  return (
    <Layer
      isCommand={Boolean(command)}
      under={under}
      settings={experiment.agent}
      onChange={(agent) => change({ agent })}
    />
  )
}

export function VariantsEditor({ experiment, change }: Editing): ReactNode {
  const { start, command, agent, ablate } = experiment
  const under = useMemo(() => baseOf({ start, agent }), [start, agent])
  const variants: Variant[] =
    experiment.variants.length > 0 ? experiment.variants : [{ name: 'baseline' }]
  const add = (): void =>
    change({
      variants: [
        ...variants,
        {
          name: freeName('Variant', variants, ' '),
          agent: command ? undefined : { system: under.system ?? '' },
        },
      ],
    })

  return (
    <>
      {Array.from(variants.entries(), ([place, variant]) => {
        const edit = (changes: Partial<Variant>): void =>
          change({ variants: variants.with(place, { ...variant, ...changes }) })

        return (
          <fieldset key={place} className="stack box" aria-label={`Variant ${place + 1}`}>
            <div className="row fields">
              <LiveText
                label={place === 0 ? 'Baseline' : 'Variant'}
                value={variant.name}
                onChange={(name) => edit({ name })}
              />
              {variants.length > 1 && (
                <IconButton
                  icon={Trash2}
                  label={`Remove ${variant.name}`}
                  onClick={() => change({ variants: variants.toSpliced(place, 1) })}
                />
              )}
            </div>
            {variant.edits && (
              <p className="muted">{oneLine(variant.edits.map(describeEvent).join('. '))}</p>
            )}
            {variants.length > 1 && (
              <Check
                label="May fail in stepwell eval"
                value={variant.mayFail ?? false}
                onChange={(on) => edit({ mayFail: on || undefined })}
              />
            )}
            {(command || variant.replace) && (
              <Replacements
                list={variant.replace ?? []}
                onChange={(replace) => edit({ replace })}
              />
            )}
            <Layer
              isCommand={Boolean(command)}
              under={under}
              settings={variant.agent ?? {}}
              onChange={(over) => edit({ agent: over })}
            />
          </fieldset>
        )
      })}
      <Button icon={Plus} onClick={add}>
        Add variant
      </Button>
      {!command && (
        <SelectField<keyof typeof ABLATIONS>
          label="Also drop, one at a time"
          options={['none', 'prompt', 'tools']}
          nameOf={(what) => ABLATIONS[what]}
          value={ablate ?? 'none'}
          onChange={(what) => change({ ablate: what === 'none' ? undefined : what })}
        />
      )}
    </>
  )
}
