import { Columns2 } from 'lucide-react'
import { type ReactNode, useEffect, useState } from 'react'
import type { Cause } from '../../../cause/search/cause'
import type { StepComparison } from '../../../worker/api'
import { Button } from '../../base/controls/button'
import { lazyPart } from '../../base/controls/lazy-part'
import { attempt } from '../../base/stores/notices'
import { showDialog } from '../../base/stores/screen'
import { PairRow } from '../compare/pair-row'
import { openRerun } from './reruns'
import { causeService } from './service'

const ComparePairDialog = lazyPart(
  async () => (await import('../compare/compare-dialog')).ComparePairDialog,
)

interface SideProps {
  readonly id: string
  readonly cause: Cause
}

/** This run and a rescued one, at the decisive step. */
export function SideBySide({ id, cause }: SideProps): ReactNode {
  const step = cause.verdict === 'step' ? cause.step : undefined
  const key = cause.examples.rescued
  const [comparison, setComparison] = useState<StepComparison>()

  useEffect(() => {
    if (!step || !key) return

    let isWanted = true
    const reading = causeService().then((remote) => remote.compare(id, key, step))
    attempt(reading.then((read) => isWanted && setComparison(read)))

    return () => {
      isWanted = false
      setComparison(undefined)
    }
  }, [id, key, step])

  if (!comparison || !key) return null
  const { pairs, failing, rescued, isSimulated } = comparison

  return (
    <section className="side-by-side" aria-label={`Step ${step}, side by side`}>
      <div className="compare-row">
        <h4>This run, which fails</h4>
        <h4>A rescued rerun {isSimulated && <span className="tag">simulated results</span>}</h4>
      </div>
      {Array.from(pairs.entries(), ([place, pair]) => (
        <PairRow key={place} {...pair} />
      ))}
      <div className="row wrap">
        <Button
          icon={Columns2}
          onClick={() => showDialog(<ComparePairDialog left={failing} right={rescued} />)}
        >
          Compare
        </Button>
        <Button onClick={() => openRerun(key)}>Open the rescued rerun</Button>
      </div>
    </section>
  )
}
