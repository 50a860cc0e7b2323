import { fieldsOf, textsIn, tryJson } from '../../lib/json'
import { type FileEdit, type Hunk, plainPath } from './file-edit'
import { PATCH_START, readHunks, readPatches } from './patch'

type Fields = Record<string, unknown>

/** What the tools of different agents call the same argument. */
const NAMES = {
  path: ['file_path', 'filePath', 'path', 'notebook_path', 'target_file', 'filename', 'file_name'],
  before: ['old_string', 'oldString', 'old_str', 'oldText', 'old_text'],
  after: ['new_string', 'newString', 'new_str', 'newText', 'new_text'],
  whole: ['content', 'contents', 'file_text', 'text'],
}

/** A path beside a text could be meant for anything, so the tool's name must say that it writes a file. */
const WRITES = /^write$|(write|create|save)_?(to_|text_)?file$|file_?write$/i
const APPENDS = /append_?(to_)?file$/i
const DELETES = /^Delete$|(delete|remove)_?[fF]ile$/
const PATCHES = /apply_?patch$/i

/** The edits that a call asks for, whether or not they were made. */
export function askedEdits(tool: string, text: string): FileEdit[] {
  const input = tryJson(text) ?? text
  const fields = fieldsOf(input)
  if (fields.dryRun === true || fields.dry_run === true) return []

  const path = plainPath(textAt(fields, NAMES.path) ?? '')
  const change = path && (byCommand(fields) ?? byShape(fields) ?? byName(tool, fields))
  if (change) return [{ ...change, path }]

  return text.includes(PATCH_START) ? patchesIn(tool, input).flatMap(readPatches) : []
}

type Change = Omit<FileEdit, 'path'>

function textAt(fields: Fields, names: readonly string[]): string | undefined {
  return names.map((name) => fields[name]).find((value) => typeof value === 'string')
}

function change(kind: Change['kind'], before?: string, after?: string): Change | undefined {
  return after === undefined ? undefined : { kind, hunks: [{ before, after }] }
}

const DELETION: Change = { kind: 'delete', hunks: [] }

/** Anthropic's text editor names its operation in `command`, and OpenAI's built-in patch tool in `type`. */
function byCommand(fields: Fields): Change | undefined {
  const diff = textAt(fields, ['diff'])

  switch (fields.command ?? fields.type) {
    case 'create':
      return change('write', undefined, textAt(fields, ['file_text']))
    case 'str_replace':
      return change('edit', textAt(fields, NAMES.before), textAt(fields, NAMES.after) ?? '')
    case 'insert':
      return change('edit', '', textAt(fields, ['insert_text', 'new_str']))
    case 'undo_edit':
      return { kind: 'edit', hunks: [] }
    case 'create_file':
      return { kind: 'create', hunks: readHunks(diff ?? '') }
    case 'update_file':
      return { kind: 'edit', hunks: readHunks(diff ?? '') }
    case 'delete_file':
      return DELETION
    default:
      return undefined
  }
}

/** A path with an old and a new text, or with a list of such pairs, is an edit in any tool. */
function byShape(fields: Fields): Change | undefined {
  if (fields.command === 'view') return undefined

  const edits = typeof fields.edits === 'string' ? tryJson(fields.edits) : fields.edits
  const hunks = [edits, fields].flat().flatMap((edit): Hunk[] => {
    const before = textAt(fieldsOf(edit), NAMES.before)
    const after = textAt(fieldsOf(edit), NAMES.after)
    return before === undefined || after === undefined ? [] : [{ before, after }]
  })
  if (hunks.length > 0) return { kind: 'edit', hunks }

  return 'notebook_path' in fields ? cellChange(fields) : undefined
}

/** The call does not say what a notebook's cell held. */
function cellChange({ edit_mode, ...fields }: Fields): Change | undefined {
  if (edit_mode === 'delete') return { kind: 'edit', hunks: [] }
  return change('edit', edit_mode === 'insert' ? '' : undefined, textAt(fields, ['new_source']))
}

function byName(tool: string, fields: Fields): Change | undefined {
  if (DELETES.test(tool)) return DELETION
  if (!WRITES.test(tool) && !APPENDS.test(tool)) return undefined

  const text = textAt(fields, NAMES.whole)
  const appends = APPENDS.test(tool) || fields.append === true || fields.mode === 'append'
  return appends ? change('edit', '', text) : change('write', undefined, text)
}

const SHELL_PATCH = /(^|[\n;&|])[ \t]*apply_?patch\b/
const STRING_LITERAL = /"\*\*\* Begin Patch(?:[^"\\]|\\.)*"/g

/** A patch counts where it is applied: by a tool of that name, a shell command or a script of Codex's. */
function patchesIn(tool: string, input: unknown): string[] {
  if (PATCHES.test(tool)) return textsIn(input)

  const { command, cmd, commands, input: script } = fieldsOf(input)
  if (typeof script === 'string' && script.includes('tools.apply_patch('))
    return textsIn(script.match(STRING_LITERAL)?.map(tryJson))

  const line = textsIn([command, cmd, commands]).join('\n')
  return SHELL_PATCH.test(line.slice(0, line.indexOf(PATCH_START))) ? [line] : []
}
