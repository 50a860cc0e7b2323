import { blobSource } from '../formats/byte-source'
import { exportSessions } from '../formats/export'
import { readFile } from '../formats/read-file'

export async function joined(pieces) {
  let text = ''
  for await (const piece of pieces) text += piece
  return text
}

export const exportedText = (...args) => joined(exportSessions(...args))

export const partsIn = (content) => readFile(blobSource(new Blob([content])))
