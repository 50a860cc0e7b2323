import { type ReactNode, useMemo, useState } from 'react'
import { unmatchedIn, withReplacements } from '../../../attach/replace'
import { withEdit } from '../../../experiments/command/command-edits'
import { layersOf } from '../../../experiments/versions'
import { awaitsEdit } from '../../../experiments/workbench/awaits-edit'
import { editable } from '../../../experiments/workbench/column-settings'
import type { RecordedText, Replacement } from '../../../formats/experiment-file'
import { sameJson } from '../../../lib/json'
import { head } from '../../../lib/shorten'
import { Button } from '../../base/controls/button'
import { Select } from '../../base/controls/fields'
import { MoreMenu } from '../../base/controls/menu'
import { PromptEditor } from '../../base/prompt-editor/lazy'
import type { PromptEditorProps } from '../../base/prompt-editor/props'
import { attempt } from '../../base/stores/notices'
import { Replacements } from '../command-changes'
import { CommandScope, changeReplacements } from './command-scope'
import { FormPane } from './form-pane'
import type { Edited } from './use-edited'
import { useReadyEditors } from './use-ready-editors'
import { readPrompts } from './use-recorded-prompts'
import { VersionBar, type VersionProps } from './version-bar'

const TITLE_CHARS = 60

function replacementsOf({ experiment, variant }: Edited): Replacement[] | undefined {
  const version = experiment.versions?.find(({ number }) => number === variant.version)
  return (version ? layersOf(experiment, variant).variant : variant).replace
}

/** The editor shows one run's values, which could be taken for fixed text. */
function VaryingParts({ recorded: { text, varies = [] } }: Pick<TextProps, 'recorded'>): ReactNode {
  const parts = [...new Set(varies.map((range) => `“${head(text.slice(...range), TITLE_CHARS)}”`))]
  if (parts.length === 0) return null

  return (
    <small className="muted clip varying-parts" title={parts.join(', ')}>
      Each run has its own {parts.join(', ')}
    </small>
  )
}

/** The editor cannot show such a replacement, and it makes an error of every run in which it finds nothing. */
function Unmatched({ edited }: { readonly edited: Edited }): ReactNode {
  const { recorded = [] } = edited.experiment
  const replace = replacementsOf(edited)
  const [stray] = useMemo(() => unmatchedIn(recorded, replace ?? []), [recorded, replace])
  if (!stray) return null

  const remove = (): void =>
    changeReplacements(edited, (now) => now.filter((one) => !sameJson(one, stray)))

  return (
    <div className="row version-row">
      <small className="grow">
        A replacement looks for “{head(stray.find, TITLE_CHARS)}”, which no recorded text has.
      </small>
      <Button look="quiet" disabled={edited.isReadOnly} onClick={remove}>
        Remove it
      </Button>
    </div>
  )
}

interface TextProps extends VersionProps, Pick<PromptEditorProps, 'label' | 'look' | 'tools'> {
  readonly recorded: RecordedText
  readonly place: number
}

/** A recorded text as the column sends it. */
function RecordedEditor({ edited, comparison, recorded, place, ...props }: TextProps): ReactNode {
  const replace = replacementsOf(edited)
  const earlier = comparison.earlier?.variant.replace
  const value = useMemo(() => withReplacements(recorded, replace ?? []), [recorded, replace])
  const since = useMemo(() => withReplacements(recorded, earlier ?? []), [recorded, earlier])

  return (
    <PromptEditor
      {...props}
      id={`${edited.id} recorded ${place} ${editable(edited).place}`}
      value={value}
      onChange={(text) =>
        changeReplacements(edited, (now, all) => withEdit(all, now, { place, text }))
      }
      since={comparison.earlier && since}
      takesFocus={recorded.tool === undefined && awaitsEdit(edited.experiment)}
      isReadOnly={edited.isReadOnly}
      placeholder="The command sends none"
    />
  )
}

export function CommandPromptTab({ edited, comparison }: VersionProps): ReactNode {
  const { recorded = [], start } = edited.experiment
  const [chosen, choose] = useState('0')
  const [isList, setIsList] = useState(false)

  const places = [...recorded.keys()].filter((place) => recorded[place]?.tool === undefined)
  const place = places.find((other) => String(other) === chosen) ?? places[0] ?? 0
  const prompt = places.length > 0 ? recorded[place] : undefined

  const actions = [
    { label: isList ? 'Show in the editor' : 'Show as a list', run: () => setIsList(!isList) },
    {
      label: 'Take the prompts from the runs',
      hint: 'After a change to your code',
      disabled: edited.isReadOnly,
      run: () => attempt(readPrompts(edited.id, true)),
    },
  ]
  const tools = (
    <>
      <VersionBar {...{ edited, comparison }} />
      {prompt && <MoreMenu items={actions} label="Recorded prompts" />}
    </>
  )

  if (!prompt || isList)
    return (
      <>
        <CommandScope edited={edited} />
        <div className="row version-row">{tools}</div>
        <FormPane edited={edited}>
          {!prompt && !start && (
            <p className="muted">Your agent's prompt shows here, to be edited, once it has run.</p>
          )}
          <Replacements
            list={replacementsOf(edited) ?? []}
            onChange={(list) => changeReplacements(edited, () => list)}
          />
        </FormPane>
      </>
    )

  return (
    <>
      <CommandScope edited={edited} />
      <Unmatched edited={edited} />
      {places.length > 1 && (
        <div className="row version-row recorded-prompts">
          <Select
            label="Which prompt"
            options={places.map(String)}
            nameOf={(option) => head(recorded[Number(option)]?.text || 'No prompt', TITLE_CHARS)}
            value={String(place)}
            onChange={choose}
          />
        </div>
      )}
      <RecordedEditor
        {...{ edited, comparison, place, tools }}
        label="System prompt"
        recorded={prompt}
      />
      <VaryingParts recorded={prompt} />
    </>
  )
}

export function CommandToolsTab({ edited, comparison }: VersionProps): ReactNode {
  const { recorded } = edited.experiment
  const tools = [...(recorded ?? []).entries()].filter(([, { tool }]) => tool !== undefined)
  const ready = useReadyEditors(tools.length)

  return (
    <>
      <CommandScope edited={edited} />
      <div className="row version-row">
        <VersionBar {...{ edited, comparison }} />
      </div>
      <FormPane edited={edited}>
        {tools.length === 0 && (
          <p className="muted">
            {recorded
              ? 'Your agent has offered no tools.'
              : 'No tools are recorded. A replacement under Prompt changes their descriptions too.'}
          </p>
        )}
        {tools.slice(0, ready).map(([place, description]) => (
          <div key={place} className="recorded-tool">
            <code>{description.tool}</code>
            <RecordedEditor
              {...{ edited, comparison, place }}
              look="bare"
              label={`Description of ${description.tool}`}
              recorded={description}
            />
          </div>
        ))}
      </FormPane>
    </>
  )
}
