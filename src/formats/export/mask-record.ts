import { isRecord, stringifyJson, tryJson } from '../../lib/json'
import { readAgentFile } from '../agent-file'
import type { BackupRecord } from '../backup-file'
import { readExperimentFile } from '../experiment-file'
import { mapTexts } from './map-texts'
import { damaging, type Masks } from './mask'

/** A saved agent, an experiment or a result with the strings replaced, and counted. */
export function maskRecord(record: BackupRecord, masks: Masks): BackupRecord {
  const replace = (text: string): string => masks.applyToText(masks.countIn(text))

  const maskFile = (file: string, what: string, check: (text: string) => unknown): string => {
    const masked = masks.areIn(file) ? mapFileTexts(file, replace) : file

    try {
      if (masked !== file) check(masked)
      return masked
    } catch (error) {
      throw damaging(what, error)
    }
  }

  switch (record.type) {
    case 'backup/agent': {
      const file = maskFile(record.file, `the agent “${record.name}”`, readAgentFile)
      return { ...record, name: replace(record.name), file }
    }
    case 'backup/experiment': {
      const what = `the experiment “${record.name ?? 'Untitled'}”`
      const file = maskFile(record.file, what, readExperimentFile)
      return { ...record, name: record.name && replace(record.name), file }
    }
    case 'backup/result': {
      // Only the ids and the format's own words are named, so any other field is masked.
      const { experiment, session, key, gradedBy, status, overruled, usedMocks, others, ...texts } =
        record

      return Object.assign({}, record, mapTexts(texts, replace), {
        others: others?.map(({ id, name }) => ({ id, name: replace(name) })),
      })
    }
    default:
      return record
  }
}

/** The columns of cases are the user's words. A `start` is a log, which is not masked as text. */
function mapFileTexts(file: string, replace: (text: string) => string): string {
  const fields = tryJson(file)
  if (!isRecord(fields)) return replace(file)

  const mapped = Object.entries(fields).map(([key, value]) => [
    key,
    key === 'start' ? value : mapTexts(value, replace, key === 'cases'),
  ])
  return `${stringifyJson(Object.fromEntries(mapped), 2)}\n`
}
