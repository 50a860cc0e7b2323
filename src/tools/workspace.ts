import * as z from 'zod'
import { defineTool, failure, success } from '../agent/tool'

const path = z.string().min(1).describe('A path in the workspace, such as notes.md')

/** Models write `./notes.md` and `/notes.md` for `notes.md`. */
function resolve(files: ReadonlyMap<string, string>, given: string): string {
  return files.has(given) ? given : given.replace(/^\.?\/+/, '')
}

export const listFiles = defineTool({
  name: 'list_files',
  description: 'List the files in the workspace.',
  input: z.object({}),
  parallel: true,
  run: (_, { state }) =>
    success([...state.files.keys()].sort().join('\n') || 'There are no files.'),
})

export const readFile = defineTool({
  name: 'read_file',
  description: 'Read a text file from the workspace.',
  input: z.object({ path }),
  parallel: true,

  run(input, { state: { files } }) {
    const text = files.get(resolve(files, input.path))
    return text === undefined ? failure(`There is no file "${input.path}".`) : success(text)
  },
})

export const writeFile = defineTool({
  name: 'write_file',
  description: 'Create or replace a text file in the workspace.',
  input: z.object({ path, content: z.string() }),

  run(input, { state: { files } }) {
    const write = { path: resolve(files, input.path), text: input.content }
    return {
      ...success(`Wrote ${write.text.length} characters to ${write.path}.`),
      writes: [write],
    }
  },
})
