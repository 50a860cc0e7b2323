import { variablesIn } from '../../agent/prompt'
import { changedTexts } from '../../attach/changes'
import { LIKENESS } from '../../attach/overlay'
import { rebaseText } from '../../attach/rebase-text'
import { unmatchedIn, withReplacements } from '../../attach/replace'
import {
  type Experiment,
  parseExperiment,
  type RecordedText,
  type Replacement,
  type Variant,
} from '../../formats/experiment-file'
import { commandLine } from '../../lib/command-line'
import { sameJson } from '../../lib/json'
import { head } from '../../lib/shorten'
import type { Log } from '../../log/log'
import { changesIn } from '../../trace/attached-changes'
import { withColumn } from '../workbench/columns'
import { replacementsFor, withEdit } from './command-edits'
import { placeOf, promptsRecordedIn, withRun } from './command-prompts'

const NAME_CHARS = 60

/** One run of a command: what filled its arguments, and its sessions with the main one first. */
export interface CommandRun {
  readonly values: Readonly<Record<string, string>>
  readonly logs: readonly Log[]
}

/** A workbench whose one case is that run. What the user changed in it is a second column. */
export function experimentForCommand(
  command: readonly string[],
  { values, logs }: CommandRun,
): Experiment {
  const names = command.flatMap(variablesIn)
  const recorded = promptsRecordedIn(logs, values)
  const replace = replacementsMadeIn(logs, recorded)

  const experiment = parseExperiment({
    name: head(commandLine(command), NAME_CHARS),
    command,
    cases: names.length > 0 ? [Object.fromEntries(names.map((n) => [n, values[n] ?? '']))] : [],
    // Real tools that ran side by side might undo each other's work.
    concurrency: 1,
    ...(recorded.length > 0 && { recorded }),
  })
  if (replace.length === 0) return experiment

  return { ...experiment, variants: withColumn(experiment, { name: 'With my edit', replace }, 1) }
}

/** The changes that the user made to an attached run's prompts, as a variant has them. */
export function replacementsMadeIn(
  logs: readonly Log[],
  recorded: readonly RecordedText[],
): Replacement[] {
  const edited = recorded.map(({ text }) => text)

  for (const { tool, before, after } of changedTexts(changesIn(logs))) {
    const place = placeOf(recorded, { tool, text: before }, LIKENESS.sameAgent)
    if (place !== undefined) edited[place] = rebaseText(recorded[place]?.text ?? '', before, after)
  }
  return orElse([], () => replacementsFor(recorded, edited))
}

/** An edit that no list can make is no reason to fail what the user has asked for. */
function orElse(fallback: Replacement[], make: () => Replacement[]): Replacement[] {
  try {
    return make()
  } catch {
    return fallback
  }
}

/**
 * What an experiment learns from the prompts of its runs, if anything. An edit that missed one of them,
 * since it leaned on a part that is now known to vary, is written anew.
 */
export function learnedFrom(
  { recorded: known, variants }: Pick<Experiment, 'recorded' | 'variants'>,
  runs: readonly (readonly RecordedText[])[],
): Partial<Pick<Experiment, 'recorded' | 'variants'>> | undefined {
  const recorded = runs.reduce<RecordedText[]>(withRun, known ?? [])
  const [main] = recorded
  if (!main || sameJson(recorded, known ?? [])) return undefined

  const mended = (variant: Variant): Variant => {
    const { replace = [] } = variant
    const misses = (list: Replacement[]): number =>
      runs.filter((run) => unmatchedIn(run, list).length > 0).length
    if (!known || misses(replace) === 0) return variant

    const same = { place: 0, text: withReplacements(main, replace) }
    const anew = orElse(replace, () => withEdit(recorded, replace, same))
    return misses(anew) < misses(replace) ? { ...variant, replace: anew } : variant
  }

  const after = variants.map(mended)
  const isMended = after.some((variant, place) => variant !== variants[place])
  return { recorded, ...(isMended && { variants: after }) }
}
