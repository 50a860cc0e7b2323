import { useMemo } from 'react'
import { useShallow } from 'zustand/shallow'
import { variantsOf } from '../../experiments/versions'
import type { KnownTool } from '../../experiments/workbench/assertion-form'
import { agentOf } from '../../experiments/workbench/column-settings'
import { experimentSchema } from '../../formats/experiment-file'
import { useWorkbench } from './use-experiment'

const BLANK = experimentSchema.parse({})

/** The tools of all columns. Absent for a command, whose tools only its runs show. */
export function useKnownTools(): readonly KnownTool[] | undefined {
  const columns = useWorkbench(
    useShallow(({ editing }) => {
      const { command, start, agent, variants, versions } = editing?.experiment ?? BLANK
      return { command, start, agent, variants, versions }
    }),
  )

  return useMemo(() => {
    if (columns.command) return undefined

    return variantsOf(columns).flatMap((variant) => {
      const agent = agentOf({ ...BLANK, ...columns }, variant)
      return typeof agent === 'string' ? [] : agent.tools
    })
  }, [columns])
}
