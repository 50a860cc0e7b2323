import './cause.css'
import type { ReactNode } from 'react'
import type { ShownInvestigation } from '../../../worker/api'
import { ElsewhereBanner } from '../../base/controls/elsewhere-banner'
import { Panel } from '../../base/controls/panel'
import { Problem } from '../../base/controls/problem'
import { experimentService } from '../../base/stores/experiments'
import { Answer } from './answer'
import { Expectation, PlaceBar } from './expectation'
import { Fixes } from './fix/fixes'
import { NextLinks } from './next-links'
import { RerunList } from './rerun-list'
import { Progress, SearchForm } from './search-form'
import { type InvestigationProps, useShown } from './shown'
import { SideBySide } from './side-by-side'
import { Why } from './why/why'

export function CausePanel(): ReactNode {
  const { investigation, failure, access } = useShown()
  const takeOver = async (id: string): Promise<void> => (await experimentService()).takeOver(id)

  return (
    <Panel name="Cause">
      {investigation && access === 'elsewhere' && (
        <ElsewhereBanner onTakeOver={() => takeOver(investigation.id)}>
          Another tab has this investigation open, and this one follows it.
        </ElsewhereBanner>
      )}
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it. */}
      <div className="scroller stack cause" tabIndex={0}>
        <PlaceBar />
        {failure && <Problem>{failure}</Problem>}
        {investigation && <Findings key={investigation.id} investigation={investigation} />}
      </div>
      {investigation && isExplained(investigation) && <NextLinks />}
    </Panel>
  )
}

function isExplained({ cause, phase }: ShownInvestigation): boolean {
  return phase !== 'searching' && (cause.verdict === 'step' || cause.verdict === 'always')
}

function Findings({ investigation }: InvestigationProps): ReactNode {
  const { id, cause, phase } = investigation
  const isOwn = useShown(({ access }) => access === 'own')
  const isSearching = phase === 'searching' || (phase === 'interrupted' && !isOwn)

  return (
    <>
      <Expectation investigation={investigation} />
      {isSearching && <Progress investigation={investigation} />}
      <Answer investigation={investigation} isSearching={isSearching} />
      {!isSearching && cause.verdict === 'unsure' && <SearchForm investigation={investigation} />}
      {isExplained(investigation) && <SideBySide id={id} cause={cause} />}
      <RerunList investigation={investigation} hasCap={isExplained(investigation)} />
      {isExplained(investigation) && (
        <>
          <Why id={id} />
          <Fixes id={id} cause={cause} />
        </>
      )}
    </>
  )
}
