import type { Grid } from '../experiments/grid'
import { writeCsv } from '../experiments/results/exports'
import { summarise } from '../experiments/results/report'
import { stringifyJson } from '../lib/json'
import type { Database, StoredResult } from '../storage/database'
import { writeResults } from '../storage/results-transfer'
import type { GrantedEnvironment } from './granted-environment'
import { toBlob } from './to-blob'

/** An experiment's results as files. Each is refused if it would hold a key. */
export class ResultExports {
  constructor(
    private readonly db: Database,
    private readonly environment: GrantedEnvironment,
    private readonly grid: Grid,
    private readonly results: ReadonlyMap<string, StoredResult>,
  ) {}

  csv(): Promise<Blob> {
    return toBlob(this.#keyless([writeCsv(this.grid, this.results)]))
  }

  json(): Promise<Blob> {
    return toBlob(this.#keyless(writeResults(this.db, this.grid, this.results)))
  }

  async html(): Promise<Blob> {
    const { writeHtml } = await import('../experiments/results/html')
    const { grid } = this
    const summaries = summarise(grid, this.results)

    // Markup can fall inside a key, so the texts are also checked as they are.
    const results = summaries.flatMap(({ scores }) => scores.flatMap((score) => score.results))
    for (const shown of [...grid.columns, ...results])
      this.environment.assertKeyless(stringifyJson(shown))

    return toBlob(
      this.#keyless(writeHtml(grid.experiment.name || 'Untitled experiment', grid, summaries)),
    )
  }

  async *#keyless(pieces: Iterable<string> | AsyncIterable<string>): AsyncGenerator<string> {
    for await (const piece of pieces) {
      this.environment.assertKeyless(piece)
      yield piece
    }
  }
}
