import { type ProxyMarked, proxy } from 'comlink'
import { liveQuery } from 'dexie'
import type { RunSummary } from '../attach/control-messages'
import type { Trials } from '../cause/trials'
import { experimentForCommand } from '../experiments/command/command-workbench'
import { type Grid, layOutGrid } from '../experiments/grid'
import { withChosenFiles } from '../experiments/named-files'
import { agentOn, lacksServer } from '../experiments/workbench/connect'
import type { Experiment, RecordedText } from '../formats/experiment-file'
import type { Result } from '../formats/result'
import type { SentStart } from '../formats/start'
import type { Model } from '../log/request'
import type { Database, SavedExperiment } from '../storage/database'
import {
  type ExperimentChanges,
  listExperiments,
  prefixOfStart,
  putExperiment,
  readExperiment,
  savedExperiment,
  toSaved,
  updateExperiment,
  withStartStored,
} from '../storage/experiments'
import { clearResults, removeExperiment } from '../storage/remove-experiment'
import { DatabaseResultStore } from '../storage/results'
import type { AttachService } from './attach/attach-service'
import { FixService } from './cause/fix-service'
import { promptsOfRuns, readRun } from './command-runs'
import type { GrantedEnvironment } from './granted-environment'
import type { ExperimentWatcher } from './live-experiment'
import { OpenExperiments, type RunScope } from './open-experiments'
import type { OpenSessions } from './open-sessions'
import { purge } from './purge'
import { ResultExports } from './result-exports'
import { SessionExperiments } from './session-experiments'
import { ShownExperiment } from './shown-experiment'

/** An experiment as plain data, which can be sent to the page. */
export interface OpenedExperiment {
  readonly settings: Omit<Experiment, 'start'>
  readonly start: SentStart | undefined
}

export type ListedExperiment = Omit<SavedExperiment, 'file'>

/** The user's experiments: storing them, running them, and their results. */
export class ExperimentService {
  readonly shown: ShownExperiment & ProxyMarked
  readonly fromSession: SessionExperiments & ProxyMarked
  readonly fixes: FixService & ProxyMarked
  readonly #owned: OpenExperiments

  constructor(
    private readonly db: Database,
    private readonly environment: GrantedEnvironment,
    sessions: OpenSessions,
    attachService: () => Promise<AttachService>,
  ) {
    this.shown = proxy(new ShownExperiment(db, (id) => this.#owned.get(id)?.queue))
    this.fromSession = proxy(
      new SessionExperiments(db, environment, sessions, (id, changes) => this.save(id, changes)),
    )
    this.fixes = proxy(
      new FixService({
        open: (id) => this.shown.open(id),
        change: (id, changes) => this.save(id, changes),
        withTrials: (id, isApproved, work) => this.withTrials(id, isApproved, work),
      }),
    )
    this.#owned = new OpenExperiments(db, environment, attachService, (result) =>
      this.shown.noteResult(result),
    )
  }

  watchList(watcher: (experiments: ListedExperiment[]) => void): void {
    const list = () => listExperiments(this.db)
    liveQuery(list).subscribe((all) => watcher(all.map(({ file, ...listed }) => listed)))
  }

  async add(experiment: Experiment): Promise<string> {
    return (await putExperiment(this.db, toSaved(experiment))).id
  }

  /** A workbench for an attached command, with the prompts and values of one of its runs. */
  async addForCommand(command: readonly string[], run?: RunSummary): Promise<string> {
    return this.add(experimentForCommand(command, await readRun(this.db, run)))
  }

  duplicate(id: string, name: string): Promise<string> {
    return this.#copy(id, { name })
  }

  /** Our own loop then goes on from the stop. Its runs are no match for the command's, so they stay apart. */
  async copyWithoutCommand(id: string): Promise<string> {
    const { name = 'Untitled' } = await savedExperiment(this.db, id)
    const dropped = { command: undefined, startSession: undefined, timeoutMs: undefined }
    return this.#copy(id, { ...dropped, name: `${name}, in the browser` })
  }

  async #copy(id: string, changes: ExperimentChanges): Promise<string> {
    const saved = await withStartStored(this.db, id)
    const copy = toSaved({ ...(await readExperiment(this.db, saved)), ...changes })

    return (await putExperiment(this.db, copy, prefixOfStart(saved))).id
  }

  async read(id: string): Promise<OpenedExperiment> {
    const { start, ...settings } = await this.#experimentOf(id)
    return { settings, start: start?.toSent() }
  }

  async save(id: string, changes: ExperimentChanges): Promise<void> {
    await this.#owned.change(id, () => updateExperiment(this.db, id, changes))
    this.shown.noteChanges(id, changes)
  }

  /** Puts the texts of files, by their names, where the experiment names them. Gives what it left out of its cases. */
  async takeFiles(id: string, texts: ReadonlyMap<string, string>): Promise<string[]> {
    if (texts.size === 0) return []

    const experiment = await this.#experimentOf(id)
    const { changes, notes } = withChosenFiles(experiment, texts)

    await this.save(id, changes)
    return notes
  }

  /** As with an agent, an experiment that names no model gets the one that the user is working with. */
  async adoptModel(id: string, model: Model): Promise<void> {
    const experiment = await this.#experimentOf(id)
    const namesModel = experiment.start || experiment.command || Object(experiment.agent.model).api
    if (namesModel || !model.baseUrl || !lacksServer(experiment)) return

    await this.save(id, { agent: agentOn(model, experiment) })
  }

  /** Replaces the last watch. */
  watch(id: string, watcher: ExperimentWatcher): Promise<void> {
    return this.#owned.watch(id, (update) => {
      if (update.isChanged) this.shown.forget()
      else if (update.access === 'elsewhere') this.shown.readResultsAgain(id)
      watcher(update)
    })
  }

  /** Tells the page of a change that it has not made itself. */
  announce(id: string): void {
    this.#owned.get(id)?.sendAll()
  }

  unwatch(): void {
    this.#owned.unwatch()
    this.shown.forget()
  }

  takeOver(id: string): Promise<void> {
    return this.#owned.takeOver(id)
  }

  /** Gives why it stopped early, if it did. */
  async run(id: string, isApproved: boolean, scope: RunScope = 'all'): Promise<string | undefined> {
    return this.#owned.run(id, await this.#gridOf(id), { isApproved, scope })
  }

  /** Lends `work` an experiment's storage, owner and Cancel, for runs that are not in its grid. */
  async withTrials<T>(
    id: string,
    isApproved: boolean,
    work: (experiment: Experiment, trials: Trials) => Promise<T>,
  ): Promise<T> {
    const experiment = await this.#experimentOf(id)
    return this.#owned.withTrials(id, experiment, isApproved, (trials) => work(experiment, trials))
  }

  overrule(id: string, key: string, verdict: Result['overruled']): Promise<void> {
    return this.#owned.change(id, (live) => live.overrule(key, verdict))
  }

  /** The prompts that its command sent, in a few of its runs. */
  async promptsOfRuns(id: string): Promise<RecordedText[][]> {
    const { grid, store } = await this.#open(id)
    return promptsOfRuns(grid, store)
  }

  async cancel(id: string): Promise<void> {
    await this.#owned.get(id)?.cancel()
  }

  async clear(id: string): Promise<void> {
    await this.#owned.change(id, async (live) => {
      await live.cancel()
      await clearResults(this.db, id)
      live.sendAll()
    })
    await purge(this.db)
  }

  /** If another tab runs the experiment, it sees this in the database, and stops. */
  async remove(id: string): Promise<void> {
    await this.cancel(id)
    await removeExperiment(this.db, id)
    await purge(this.db)
  }

  async exportCsv(id: string): Promise<Blob> {
    return (await this.#exportsOf(id)).csv()
  }

  async exportHtml(id: string): Promise<Blob> {
    return (await this.#exportsOf(id)).html()
  }

  async exportResults(id: string): Promise<Blob> {
    return (await this.#exportsOf(id)).json()
  }

  async #exportsOf(id: string): Promise<ResultExports> {
    const { grid, store } = await this.#open(id)
    return new ResultExports(this.db, this.environment, grid, store.results)
  }

  async #experimentOf(id: string): Promise<Experiment> {
    return readExperiment(this.db, await savedExperiment(this.db, id))
  }

  async #gridOf(id: string): Promise<Grid> {
    return layOutGrid(await this.#experimentOf(id))
  }

  async #open(id: string): Promise<{ grid: Grid; store: DatabaseResultStore }> {
    const store = await DatabaseResultStore.open(this.db, id, () => {})
    return { grid: await this.#gridOf(id), store }
  }
}
