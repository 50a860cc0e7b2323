import { expect, test } from 'vitest'
import { askedEdits } from './asked-edits'

const asked = (tool, input) =>
  askedEdits(tool, typeof input === 'string' ? input : JSON.stringify(input))

const SWAP = [{ kind: 'edit', path: 'a.ts', hunks: [{ before: 'x', after: 'y' }] }]

test.each([
  ['Edit', { file_path: 'a.ts', old_string: 'x', new_string: 'y' }],
  ['MultiEdit', { file_path: 'a.ts', edits: [{ old_string: 'x', new_string: 'y' }] }],
  ['replace', { file_path: './a.ts', instruction: 'Swap', old_string: 'x', new_string: 'y' }],
  ['edit', { filePath: 'a.ts', oldString: 'x', newString: 'y' }],
  ['edit', { path: 'a.ts', oldText: 'x', newText: 'y' }],
  ['edit', { path: 'a.ts', edits: '[{"oldText": "x", "newText": "y"}]' }],
  ['StrReplace', { path: 'a.ts', old_string: 'x', new_string: 'y' }],
  ['str_replace_editor', { command: 'str_replace', path: 'a.ts', old_str: 'x', new_str: 'y' }],
  ['my_own_tool', { filename: 'a.ts', old_text: 'x', new_text: 'y' }],
])('%s replaces a text: %j', (tool, input) => {
  expect(asked(tool, input)).toEqual(SWAP)
})

test.each([
  ['Write', { file_path: 'a.ts', content: 'y' }],
  ['Write', { path: 'a.ts', contents: 'y' }],
  ['write', { filePath: 'a.ts', content: 'y' }],
  ['mcp__files__write_file', { path: 'a.ts', content: 'y' }],
  ['str_replace_based_edit_tool', { command: 'create', path: 'a.ts', file_text: 'y' }],
])('%s writes a file, and nothing is claimed of what it held: %j', (tool, input) => {
  expect(asked(tool, input)).toEqual([{ kind: 'write', path: 'a.ts', hunks: [{ after: 'y' }] }])
})

test.each([
  ['editor', { command: 'insert', path: 'a', insert_line: 1, insert_text: 'y' }, ''],
  ['write_file', { path: 'a', content: 'y', append: true }, ''],
  ['NotebookEdit', { notebook_path: 'a', new_source: 'y', edit_mode: 'insert' }, ''],
  ['NotebookEdit', { notebook_path: 'a', new_source: 'y' }, undefined],
])('%s puts a text into a file: %j', (tool, input, before) => {
  expect(asked(tool, input)).toEqual([{ kind: 'edit', path: 'a', hunks: [{ before, after: 'y' }] }])
})

const PATCH = `*** Begin Patch
*** Add File: new.ts
+one
*** Update File: old.ts
*** Move to: moved.ts
@@ function f
 keep

-x
+y
@@
-z
*** End of File
*** Delete File: gone.ts
*** End Patch`
const HEREDOC = `cd /repo && apply_patch <<'EOF'\n${PATCH}\nEOF`

test.each([
  ['apply_patch', { input: PATCH }],
  ['apply_patch', { patchText: PATCH }],
  ['ApplyPatch', PATCH],
  ['shell', { command: ['apply_patch', PATCH] }],
  ['shell', { command: ['bash', '-lc', HEREDOC] }],
  ['exec_command', { cmd: HEREDOC }],
  ['exec', { input: `text(await tools.apply_patch(${JSON.stringify(PATCH)}))` }],
])('a patch through %s adds, moves, edits and deletes (%#)', (tool, input) => {
  expect(asked(tool, input)).toEqual([
    { kind: 'create', path: 'new.ts', hunks: [{ before: '', after: 'one\n' }] },
    { kind: 'delete', path: 'old.ts', movedTo: 'moved.ts', hunks: [] },
    {
      kind: 'edit',
      path: 'moved.ts',
      movedFrom: 'old.ts',
      hunks: [
        { before: 'keep\n\nx\n', after: 'keep\n\ny\n' },
        { before: 'z\n', after: '' },
      ],
    },
    { kind: 'delete', path: 'gone.ts', hunks: [] },
  ])
})

test("OpenAI's built-in patch tool edits one file", () => {
  expect(asked('apply_patch', { type: 'update_file', path: 'a', diff: '@@\n-x\n+y\n' })).toEqual([
    { kind: 'edit', path: 'a', hunks: [{ before: 'x\n', after: 'y\n' }] },
  ])
})

test.each([
  ['Read', { file_path: 'a.ts' }],
  ['create_page', { path: '/about', content: 'Hello' }],
  ['delete', { path: '/users/1' }],
  ['str_replace_editor', { command: 'view', path: 'a.ts', old_str: '', new_str: '' }],
  ['edit_file', { path: 'a.ts', edits: [{ oldText: 'x', newText: 'y' }], dryRun: true }],
  ['Bash', { command: `cat > a.patch <<'EOF'\n${PATCH}\nEOF` }],
  ['Task', { prompt: HEREDOC }],
  ['Edit', '{"file_path": "a.ts", "old_str'],
  ['Write', { file_path: 7, content: 'y' }],
])('%s asks for no edit (%#)', (tool, input) => {
  expect(asked(tool, input)).toEqual([])
})
