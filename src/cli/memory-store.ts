import { recordOf } from '../experiments/results/exports'
import type { ResultStore } from '../experiments/running/finish-cell'
import type { Experiment } from '../formats/experiment-file'
import type { Result } from '../formats/result'
import { keptOfStart, ResultsWriter } from '../formats/results-file'
import type { Write } from './outputs'

interface MemoryStore extends ResultStore {
  /** Ends the file of `--out`. */
  close(): void
}

/** Keeps the results. Each run's log goes to the file of `--out`, if there is one, and is not kept. */
export function memoryStore(
  experiment: Experiment,
  writeOut: Write | undefined,
  onResult: () => void,
): MemoryStore {
  const results = new Map<string, Result>()
  const writer = new ResultsWriter(experiment)

  return {
    results,
    keep: async () => {},
    logOf: () => Promise.reject(new Error('The command line keeps no earlier runs.')),
    close: () => writeOut?.(writer.end()),

    async put(cell, result, log, sessions) {
      const kept = keptOfStart(result, experiment.start?.log.length)

      results.set(cell.key, result)
      if (log) writeOut?.(writer.run(recordOf(cell, result, sessions ?? log.entries(kept))))
      onResult()
    },
  }
}
