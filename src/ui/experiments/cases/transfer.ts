import { readGivenCases } from '../../../experiments/workbench/given-cases'
import type { Case } from '../../../formats/case'
import { writeCases } from '../../../formats/case-file'
import { textOfFile } from '../../../formats/decode'
import { checkFileSize } from '../../../formats/file-error'
import { rowsOf } from '../../../formats/table-rows'
import { messageOf } from '../../../lib/errors'
import { count } from '../../../lib/numbers'
import { type Notice, notify } from '../../base/stores/notices'
import { addCases } from './case-changes'

let lastCopied: string | undefined

export async function copyCases(cases: readonly Case[]): Promise<void> {
  lastCopied = writeCases(cases)

  await navigator.clipboard.writeText(lastCopied)
  notify({ text: `Copied ${count(cases.length, 'case')}, to paste into any experiment's grid.` })
}

export function isCopiedCases(text: string): boolean {
  return text.replaceAll('\r\n', '\n') === lastCopied || /^\{"vars":/m.test(text)
}

/** Several cells of a spreadsheet, as against a text of several lines. */
export function isSpreadsheet(clipboard: DataTransfer): boolean {
  const rows = rowsOf(clipboard.getData('text/plain').replaceAll('\r\n', '\n'), '\t')
  const width = rows[0]?.width ?? 0
  const isTable = clipboard.getData('text/html').includes('<table')

  if (width === 1) return isTable && rows.length > 1 && rows.every((row) => row.width === 1)
  return width > 1 && rows.every((row) => row.width === width && (isTable || row.cells[0] !== ''))
}

export async function pasteCases(
  id: string,
  text: string,
  instead?: Notice['action'],
): Promise<void> {
  try {
    await addCases(id, (shape) => readGivenCases(text, shape, 'paste'), instead)
  } catch (error) {
    throw new Error(`Could not read what you pasted as cases. ${messageOf(error)}`)
  }
}

export async function loadCases(id: string, files: readonly File[]): Promise<void> {
  for (const file of files) {
    try {
      checkFileSize(file.size)
      const text = await textOfFile(file)

      await addCases(id, (shape) => readGivenCases(text, shape, 'file'))
    } catch (error) {
      throw new Error(`Could not load ${file.name}. ${messageOf(error)}`)
    }
  }
}
