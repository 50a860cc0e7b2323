import { useMemo, useState } from 'react'
import { layersOf, numbered, variantsOf, versionOf } from '../../../experiments/versions'
import { agentOf } from '../../../experiments/workbench/column-settings'
import type { AgentFile } from '../../../formats/agent-file'
import type { Experiment, Variant } from '../../../formats/experiment-file'
import { sameJson } from '../../../lib/json'
import type { Edited } from './use-edited'

/** What changes are marked from: a version, the baseline's column, the column as it was opened, or nothing. */
export type Since = number | 'baseline' | 'opened' | 'nothing'

interface Earlier {
  /** With what its version adds to it. */
  readonly variant: Variant
  readonly agent: AgentFile
}

export interface Comparison {
  /** The column's version, or else the one that it was edited from. */
  readonly version: number | undefined
  readonly isEdited: boolean
  readonly since: Since
  readonly earlier: Earlier | undefined
  readonly choose: (since: Since) => void
}

/** Until the user chooses, changes are marked from a baseline that differs, or else from the column's last version. */
export function useComparison({ experiment, variant, place }: Edited): Comparison {
  const [opened] = useState(experiment)
  const [chosen, choose] = useState<Since>()
  const [lastSeen, setLastSeen] = useState<{ place: number; version: number }>()
  const current = versionOf(experiment, variant)?.number

  if (current !== undefined && (lastSeen?.version !== current || lastSeen.place !== place))
    setLastSeen({ place, version: current })

  const editedFrom =
    lastSeen?.place === place ? lastSeen.version : experiment.versions?.at(-1)?.number
  const version = current ?? editedFrom
  const isEdited = current === undefined && version !== undefined

  const asOpened = useMemo(() => earlierOf(opened, variantsOf(opened)[place]), [opened, place])
  const hadPrompt = asOpened?.agent.system || experiment.recorded
  const beforeAnyVersion = version === undefined && hadPrompt ? 'opened' : 'nothing'
  const since =
    chosen ?? baselineIfOther(experiment, variant) ?? (isEdited ? version : beforeAnyVersion)

  const earlier = useMemo(
    () => (since === 'opened' ? asOpened : earlierOf(experiment, variantFor(experiment, since))),
    [experiment, since, asOpened],
  )

  return { version, isEdited, since, earlier, choose }
}

function baselineIfOther(experiment: Experiment, variant: Variant): Since | undefined {
  const [baseline = variant] = variantsOf(experiment)
  if (!sameJson(baseline.edits ?? null, variant.edits ?? null)) return 'baseline'

  const ifRun = { ...experiment, versions: numbered(experiment, [baseline, variant]) }
  if (versionOf(ifRun, baseline) === versionOf(ifRun, variant)) return undefined

  return versionOf(experiment, baseline)?.number ?? 'baseline'
}

function variantFor(experiment: Experiment, since: Since): Variant | undefined {
  if (typeof since === 'number') return { name: `v${since}`, version: since }
  return since === 'baseline' ? variantsOf(experiment)[0] : undefined
}

function earlierOf(experiment: Experiment, written: Variant | undefined): Earlier | undefined {
  const agent = written && agentOf(experiment, written)

  return written && typeof agent === 'object'
    ? { variant: layersOf(experiment, written).variant, agent }
    : undefined
}
