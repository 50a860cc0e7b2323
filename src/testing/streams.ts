import { blobSource } from '../formats/byte-source'
import { exportSessions } from '../formats/export'
import { Masks } from '../formats/export/mask'
import { readFile } from '../formats/read-file'

export async function joined(pieces) {
  let text = ''
  for await (const piece of pieces) text += piece
  return text
}

export const exportedText = (sessions, format, masks) =>
  joined(exportSessions(sessions, format, new Masks(masks)))

export const partsIn = (content) => readFile(blobSource(new Blob([content])))
