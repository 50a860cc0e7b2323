import { type FileEdit, type Hunk, plainPath } from './file-edit'

export const PATCH_START = '*** Begin Patch'
const PATCH_END = /^\s*\*\*\* End Patch/m

const FILE_HEADER = /^\*\*\* (Add|Update|Delete) File: (.+)$/m
const MOVE = /^\*\*\* Move to: (.+)$/m

/** The edits of each patch in a text, in the format of OpenAI's `apply_patch`. */
export function readPatches(text: string): FileEdit[] {
  const patches = text.replaceAll('\r\n', '\n').split(PATCH_END).slice(0, -1)

  return patches.flatMap((patch) => {
    // After what comes before the first header, there is a verb, a path and a body for each file.
    const [, ...parts] = patch.split(FILE_HEADER)

    return Array.from({ length: parts.length / 3 }, (_, nth) => {
      const [verb, path = '', body = ''] = parts.slice(3 * nth, 3 * nth + 3)
      return readFile(verb, plainPath(path), body)
    }).flat()
  })
}

function readFile(verb: string | undefined, path: string, body: string): FileEdit[] {
  const hunks = readHunks(body)
  if (verb === 'Delete') return [{ kind: 'delete', path, hunks: [] }]
  if (verb === 'Add') return [{ kind: 'create', path, hunks }]

  const movedTo = plainPath(MOVE.exec(body)?.[1] ?? path)
  if (movedTo === path) return [{ kind: 'edit', path, hunks }]

  return [
    { kind: 'delete', path, movedTo, hunks: [] },
    { kind: 'edit', path: movedTo, movedFrom: path, hunks },
  ]
}

/** Each hunk opens with an `@@` line, which the first may leave out. */
export function readHunks(body: string): Hunk[] {
  return body.split(/^@@.*$/m).flatMap((hunk) => {
    const lines = hunk.replace(/^\n+|\n$/g, '').split('\n')
    const side = (marks: RegExp): string =>
      lines
        .filter((line) => marks.test(line))
        .map((line) => `${line.slice(1)}\n`)
        .join('')

    // An empty line is context whose space was left off.
    const [before, after] = [side(/^([- ]|$)/), side(/^([+ ]|$)/)]
    return before === after ? [] : [{ before, after }]
  })
}
