import type { ReactNode } from 'react'
import { layOver, type Settings, settingsOf } from '../../../experiments/overlay'
import { numbered, variantsOf } from '../../../experiments/versions'
import {
  type Placed,
  recordedIn,
  sharedIn,
  withSettings,
  withVariant,
} from '../../../experiments/workbench/column-settings'
import { type AgentFile, agentSchema, parseAgent, readAgentFile } from '../../../formats/agent-file'
import { isRecord } from '../../../lib/json'
import { oneLine } from '../../../lib/shorten'
import { describeEvent } from '../../../trace/describe'
import { Check, SelectField } from '../../base/controls/fields'
import { MenuButton } from '../../base/controls/menu'
import { useLibrary } from '../../base/stores/library'
import { useSession } from '../../base/stores/session'
import { agentOf } from '../../base/stores/sessions'
import { LiveJson, LiveText } from '../live-field'
import type { Edited } from './use-edited'

/** The settings that have fields of their own. */
const WITH_FIELDS = ['system', 'tools', 'model', 'variables', 'strategy']

interface EditedProps {
  readonly edited: Edited
}

export function AgentSettings({ edited }: EditedProps): ReactNode {
  const { experiment, agent, edit } = edited
  const set = (changes: Settings): void => edit((column) => withSettings(column, changes))
  const setShared = (column: Placed, shared: Settings): Placed => ({
    ...column,
    experiment: { ...column.experiment, agent: shared },
  })

  return (
    <>
      {typeof agent === 'object' && !experiment.command && (
        <>
          <LiveJson
            label="Variables"
            hint="Each fills {{name}} where a case has no value for it."
            value={agent.variables}
            onChange={(variables) => set({ variables })}
          />
          <SelectField
            label="Strategy"
            options={['react', 'plan']}
            value={agent.strategy}
            onChange={(strategy) => set({ strategy })}
          />
        </>
      )}
      <Layer
        edited={edited}
        label="Other settings of every column"
        under={recordedIn(experiment)}
        settings={experiment.agent}
        withLayer={setShared}
      />
    </>
  )
}

export function ColumnSettings({ edited }: EditedProps): ReactNode {
  const { experiment, variant, edit } = edited

  return (
    <>
      <LiveText
        label="Column name"
        value={variant.name}
        onChange={(name) => edit((column) => withVariant(column, { name }))}
      />
      {variant.edits && (
        <p className="muted">{oneLine(variant.edits.map(describeEvent).join('. '))}</p>
      )}
      {(variantsOf(experiment).length > 1 || variant.mayFail) && (
        <Check
          label="May fail in stepwell eval"
          value={variant.mayFail ?? false}
          onChange={(on) => edit((column) => withVariant(column, { mayFail: on || undefined }))}
        />
      )}
      {variant.version === undefined && (
        <Layer
          edited={edited}
          label="Other settings of this column"
          under={sharedIn(experiment)}
          settings={variant.agent ?? {}}
          withLayer={(column, layer) =>
            withVariant(column, { agent: Object.keys(layer).length > 0 ? layer : undefined })
          }
        />
      )}
    </>
  )
}

interface LayerProps extends EditedProps {
  readonly label: string
  readonly under: Settings
  readonly settings: Settings
  readonly withLayer: (column: Placed, settings: Settings) => Placed
}

/** Settings that are laid over `under`, as JSON. While they make no agent, no tab can show them, so all are here. */
function Layer({ edited, label, under, settings, withLayer }: LayerProps): ReactNode {
  const { experiment, agent, edit } = edited
  const saved = useLibrary((store) => store.agents)
  const isWhole = typeof agent === 'string' || experiment.command !== undefined

  const only = (isShown: boolean): Settings =>
    Object.fromEntries(
      Object.entries(settings).filter(
        ([key]) => (isWhole || !WITH_FIELDS.includes(key)) === isShown,
      ),
    )

  const setShown = (typed: unknown = {}): void => {
    if (!isRecord(typed)) throw new Error('Write an object, such as {"limits": {"maxSteps": 5}}.')

    const layer = { ...only(false), ...typed }
    if (!isWhole) parseAgent(layOver(under, layer))
    edit((column) => withLayer(column, layer))
  }

  // What it replaces is numbered first, so that it is not lost.
  const take = (other: AgentFile): void =>
    edit(({ experiment: now, place }) =>
      withLayer(
        { place, experiment: { ...now, versions: numbered(now) } },
        settingsOf(other, agentSchema.safeParse(under).data),
      ),
    )

  const sources = [
    {
      label: "The open session's agent",
      run: () => take(agentOf(useSession.getState().view.trace.head)),
    },
    ...saved.map(({ name, file }) => ({
      label: name,
      hint: 'A saved agent',
      run: () => take(readAgentFile(file)),
    })),
  ]

  return (
    <>
      <LiveJson label={label} hint="As in an agent file." value={only(true)} onChange={setShown} />
      {!experiment.command && <MenuButton items={sources}>Take all from an agent</MenuButton>}
    </>
  )
}
