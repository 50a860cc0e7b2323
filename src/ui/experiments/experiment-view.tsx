import './workbench.css'
import { ArrowLeft } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Experiment } from '../../formats/experiment-file'
import { count } from '../../lib/numbers'
import { IconButton } from '../base/controls/button'
import { ElsewhereBanner } from '../base/controls/elsewhere-banner'
import { Tabbed } from '../base/controls/panel'
import { Split } from '../base/controls/split'
import { useIsNarrow } from '../base/controls/use-is-narrow'
import { UNNAMED } from '../base/stores/experiment-list'
import { experimentService, openExperiment } from '../base/stores/experiments'
import { ExperimentMenu, ExportMenu } from './experiment-menus'
import { useLiveText } from './live-field'
import { MissingFiles } from './missing-files'
import { Results } from './results'
import { RunBar, StoppedBanner } from './run-bar'
import { Setup } from './setup/setup'
import { type Side, useShownTabs } from './shown-tabs'
import { type Editing, useWorkbench } from './use-experiment'
import { useKeptSummary } from './use-kept-summary'

/** The workbench: what is asked on the left, and what was answered on the right. */
export function ExperimentView(editing: Editing): ReactNode {
  const { id, experiment } = editing
  const access = useWorkbench((store) => store.access)
  const isNarrow = useIsNarrow()
  const side = useShownTabs((tabs) => tabs.side)
  useKeptSummary()

  const setup = <Setup {...editing} />
  const results = <Results {...editing} />

  return (
    <>
      <header>
        <div className="toolbar workbench-bar">
          <div className="row workbench-title">
            <IconButton icon={ArrowLeft} label="All experiments" onClick={() => openExperiment()} />
            <Name {...editing} isReadOnly={access !== 'own'} />
            <span className="muted clip">{describeSize(experiment)}</span>
          </div>
          <RunBar {...editing} />
          <div className="row">
            <ExportMenu {...editing} />
            <ExperimentMenu {...editing} />
          </div>
        </div>
        {access === 'elsewhere' && (
          <ElsewhereBanner onTakeOver={async () => (await experimentService()).takeOver(id)}>
            Another tab has this experiment open, and this one follows it. Taking over stops any
            runs there, and keeps the finished ones.
          </ElsewhereBanner>
        )}
        {access === 'deleted' && (
          <p className="banner" role="alert" data-tone="error">
            This experiment has been deleted. To keep its setup, export the experiment file.
          </p>
        )}
        <StoppedBanner {...editing} />
        <MissingFiles {...editing} />
      </header>
      {isNarrow ? (
        <Tabbed<Side>
          label="Sides of the workbench"
          tabs={[
            ['Setup', setup],
            ['Results', results],
          ]}
          kept="Setup"
          shown={side}
          onShow={(shown) => useShownTabs.setState({ side: shown })}
        />
      ) : (
        <Split
          id="workbench"
          panes={[
            ['setup', '35%', setup],
            ['results', undefined, results],
          ]}
        />
      )}
    </>
  )
}

function Name({ experiment, change, isReadOnly }: Editing & { isReadOnly: boolean }): ReactNode {
  const { value, onChange } = useLiveText(experiment.name ?? '', (name) => change({ name }), 'Name')

  return (
    <h1>
      <input
        aria-label="Name"
        autoComplete="off"
        placeholder={UNNAMED}
        readOnly={isReadOnly}
        value={value}
        onChange={(event) => onChange(event.target.value)}
      />
    </h1>
  )
}

function describeSize({ cases, assert, repeats }: Experiment): string {
  const parts = [
    typeof cases !== 'string' && cases.length > 0 && count(cases.length, 'case'),
    assert.length > 0 && count(assert.length, 'assertion'),
    repeats > 1 && count(repeats, 'repeat'),
  ]
  return parts.filter(Boolean).join(' · ')
}
