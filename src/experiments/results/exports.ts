import Papa from 'papaparse'
import { type LogFile, writeLog } from '../../formats/log-file'
import type { Result } from '../../formats/result'
import type { RecordedRun } from '../../formats/results-file'
import { writeRunLog } from '../../formats/results-file'
import { escapeXml } from '../../lib/xml'
import type { Entry } from '../../log/log'
import type { RunSessions } from '../command/command-cell'
import type { Cell, Grid } from '../grid'
import { asItStands, type Score, type Summary, whyUngraded } from './report'
import { describeCase, describeSimulated, reasonOf } from './wording'

/** What a spreadsheet would run, also after blanks and in full-width forms. */
const FORMULA = /^[\t\r]|^\s*[=+\-@＝＋－＠]/

/** `logged` is the entries of the run's log that follow the experiment's start, or a command's sessions. */
export function recordOf(
  { pairing, repeat, key }: Cell,
  result: Result,
  logged: readonly Entry[] | RunSessions,
): RecordedRun {
  const counted = whyUngraded(result, pairing) ? result : asItStands(result, pairing)

  return {
    variant: pairing.column.variant.name,
    case: pairing.values,
    repeat: repeat + 1,
    ...counted,
    ...(counted.overruled && { gradedAs: result.status }),
    ...('root' in logged
      ? { log: textOfLog(logged.root), otherLogs: logged.others.map(textOfLog).join('') }
      : { log: writeRunLog(key, logged) }),
  }
}

function textOfLog({ info, log }: LogFile): string {
  return writeLog(info, log).join('')
}

/** A row for each run. The mark at its start makes Excel read it as UTF-8. */
export function writeCsv({ rows }: Grid, results: ReadonlyMap<string, Result>): string {
  const columns = [...new Set(rows.flatMap((row) => Object.keys(row[0]?.values ?? {})))]
  const hasSimulated = rows
    .flat()
    .some(({ keys }) => keys.some((key) => results.get(key)?.simulated))
  const header = [
    'variant',
    'case',
    'repeat',
    'status',
    'reason',
    'output',
    'calls',
    'steps',
    'tokens',
    'cost',
    'ms',
    ...(hasSimulated ? ['simulated'] : []),
    ...columns.map((name) => `case.${name}`),
  ]

  const lines = rows.flat().flatMap((pairing) =>
    pairing.keys.flatMap((key, repeat) => {
      const result = results.get(key)
      if (!result) return []

      const { column, row, values } = pairing
      const counted = asItStands(result, pairing)
      const { status, output, calls, steps, tokens, cost, ms } = counted
      const given = new Map(Object.entries(values))
      return [
        [
          column.variant.name,
          row + 1,
          repeat + 1,
          status,
          reasonOf(counted),
          output,
          calls.join(' '),
          steps,
          tokens,
          cost,
          Math.round(ms),
          ...(hasSimulated ? [counted.simulated ?? 0] : []),
          ...columns.map((name) => given.get(name)),
        ],
      ]
    }),
  )
  return `\uFEFF${Papa.unparse([header, ...lines], { escapeFormulae: FORMULA, quotes: (value) => typeof value === 'string' })}\r\n`
}

/** A suite for each variant, and a test for each of its cases. */
export function writeJunit(name: string, summaries: readonly Summary[]): string {
  const counts = (scores: readonly Score[]): string => {
    const having = (wanted: string): number =>
      scores.filter(({ status }) => status === wanted).length
    return `tests="${scores.length}" failures="${having('fail')}" errors="${having('error')}" skipped="${having('unscored')}"`
  }

  const suites = summaries.flatMap(({ column: { variant }, scores }) => [
    `  <testsuite name="${escapeXml(variant.name)}" ${counts(scores)}>`,
    ...scores.map(toTestCase),
    '  </testsuite>',
  ])
  const all = summaries.flatMap(({ scores }) => scores)

  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites name="${escapeXml(name)}" ${counts(all)}>`,
    ...suites,
    '</testsuites>',
    '',
  ].join('\n')
}

function toTestCase(score: Score): string {
  const { pairing, results, status, passes } = score
  const seconds = (results.reduce((sum, { ms }) => sum + ms, 0) / 1000).toFixed(3)
  const start = `    <testcase classname="${escapeXml(pairing.column.variant.name)}" name="${escapeXml(describeCase(pairing))}" time="${seconds}"`
  const reasonsIn = (runs: readonly Result[]): string =>
    escapeXml(
      [...new Set(runs.flatMap((run) => reasonOf(run) ?? [])), ...describeSimulated(score)].join(
        '\n',
      ),
    )

  if (status === 'pass') {
    const notes = reasonsIn(results.filter(({ overruled }) => overruled))
    return notes
      ? `${start}>\n      <system-out>${notes}</system-out>\n    </testcase>`
      : `${start}/>`
  }
  if (status === 'unscored')
    return `${start}>\n      <skipped message="Completed, with no assertion to check"/>\n    </testcase>`

  const tag = status === 'fail' ? 'failure' : 'error'
  const reasons = reasonsIn(results) || 'Not run.'
  return `${start}>\n      <${tag} message="${passes} of ${pairing.keys.length} runs passed">${reasons}</${tag}>\n    </testcase>`
}
