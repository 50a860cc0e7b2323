import { Play } from 'lucide-react'
import type { ReactNode } from 'react'
import { textsOfAgent } from '../../../../cause/fix/texts'
import type { Cause } from '../../../../cause/search/cause'
import { sourceOf } from '../../../../debugger/imported'
import { Button } from '../../../base/controls/button'
import { useCurrentRun, useIsAttached } from '../../../base/stores/attachments'
import { attempt } from '../../../base/stores/notices'
import { useView } from '../../../base/stores/session'
import { agentOf } from '../../../base/stores/sessions'
import type { FixHost } from '../../../base/suggestions/fix-host'
import { Suggestions } from '../../../base/suggestions/suggestions'
import { goToSection } from '../next-links'
import { openRerun } from '../reruns'
import { causeService } from '../service'
import { useShown } from '../shown'
import { asksNothing, cancelWork, startWork } from '../work'
import { rerunFrom, takeSuggestion } from './take'

/** Suggest a fix, for the run that an investigation is about. */
export function Fixes({ id, cause }: { readonly id: string; readonly cause: Cause }): ReactNode {
  const { access, isRunning, revision, investigation } = useShown()
  const { trace } = useView()
  const isAttached = useIsAttached()
  const isRunOver = useCurrentRun()?.run.status.kind === 'ended'
  const step = cause.verdict === 'step' ? cause.step : 1

  const host: FixHost = {
    ...{ id, revision, isRunning },
    target: { step },
    isReadOnly: access !== 'own',
    isInUsersCode: sourceOf(trace.log) !== undefined,
    resumesUnasked: investigation !== undefined && asksNothing(investigation),
    takeNote: isRunOver
      ? 'Take starts the command again with the edit, and holds it before its first request.'
      : undefined,
    service: causeService,
    start(offer, work) {
      goToSection('Fix')
      startWork(offer, work)
    },
    cancel: cancelWork,
    textsFor: () => textsOfAgent(agentOf(trace.head), isAttached),
    take: takeSuggestion,
    openRun: openRerun,
  }

  return (
    <section className="stack" aria-label="Fix">
      <h3>What would fix it?</h3>
      <Suggestions
        host={host}
        afterTaking={
          <Button icon={Play} title="In a fork" onClick={() => attempt(rerunFrom(step))}>
            Rerun from step {step}
          </Button>
        }
      />
    </section>
  )
}
