import { importedSlice } from '../../debugger/imported'
import { memoize } from '../../lib/memoize'
import type { LogEvent, ToolOutput } from '../../log/events'
import { textOf } from '../../log/message'
import { argumentsUsed } from '../calls'
import { isFailure } from '../failure'
import type { CallSpan } from '../span'
import type { Trace } from '../trace'
import { askedEdits } from './asked-edits'
import type { FileEdit } from './file-edit'

/** The edits that a call made, which count from the event `seq` on. */
interface FileChange {
  readonly seq: number
  readonly call: CallSpan
  readonly edits: readonly FileEdit[]
}

/** How edit tools begin a refusal in logs that flag no errors. */
const REFUSAL =
  /^(observation:)?\W*(error|failed|invalid|cannot|could not|unable to|aborted|no replacement|file already exists)\b(?![./]\w)/i
/** How Claude Code, Anthropic's text editor and Gemini CLI say that a file is new. */
const CREATED = /^(File created successfully|Successfully created and wrote to new file)/
/** A shell command can apply its patch, and fail after that. */
const PATCH_APPLIED = 'Success. Updated the following files:'

function hasFailed(output: ToolOutput): boolean {
  const text = textOf(output.content)
  return !text.includes(PATCH_APPLIED) && (isFailure(output) || REFUSAL.test(text))
}

/** Collects what a session's calls did to files, reading each event once. */
class FileChanges {
  readonly inOrder: FileChange[] = []
  readonly byCall = new Map<CallSpan, FileChange>()
  /** Each path, with the seq of its first change. */
  readonly firsts: { readonly seq: number; readonly path: string }[] = []

  readonly #paths = new Set<string>()
  readonly #workspace = new Map<string, string>()
  #linesRead = 0

  constructor(private readonly trace: Trace) {}

  update(): this {
    const { lines } = this.trace

    for (const { event } of lines.slice(this.#linesRead)) if (event) this.#read(event)
    this.#linesRead = lines.length
    return this
  }

  #read(event: LogEvent): void {
    const { type, data, seq } = event

    if (type === 'session/config')
      for (const [path, text] of Object.entries(data.changes.files ?? {})) this.#write(path, text)
    if (type === 'file/write') this.#write(data.path, data.text)

    // A call that was denied, skipped or answered by hand has no output.
    const isOutcome = type === 'tool/output' || (type === 'tool/call' && this.#hasNoResults(seq))
    const call = isOutcome ? this.trace.ownerOf(seq) : undefined
    if (call?.kind !== 'call') return

    const output = type === 'tool/output' ? data : undefined
    const written = output?.writes?.map(({ path, text }) => this.#write(path, text))
    this.#add({ seq, call, edits: written ?? editsMade(call, output) })
  }

  /** Cursor's transcripts hold no results, so their calls are taken at their word. */
  #hasNoResults(seq: number): boolean {
    const { source } = importedSlice.of(this.trace.head)
    return source?.format === 'Cursor' && seq < source.until
  }

  #write(path: string, after: string): FileEdit {
    const before = this.#workspace.get(path)
    this.#workspace.set(path, after)

    const kind = before === undefined ? 'create' : 'write'
    return { kind, path, hunks: [{ before: before ?? '', after }] }
  }

  #add(change: FileChange): void {
    const { seq, call, edits } = change
    if (edits.length === 0) return

    this.inOrder.push(change)
    this.byCall.set(call, change)

    for (const { path } of edits) {
      if (!this.#paths.has(path)) this.firsts.push({ seq, path })
      this.#paths.add(path)
    }
  }
}

function editsMade(call: CallSpan, output: ToolOutput | undefined): FileEdit[] {
  const edits = askedEdits(call.start.data.name, argumentsUsed(call, Infinity))
  if (edits.length === 0 || !output) return edits
  if (hasFailed(output)) return []

  return CREATED.test(textOf(output.content)) ? edits.map(asCreation) : edits
}

function asCreation(edit: FileEdit): FileEdit {
  return { ...edit, kind: 'create', hunks: edit.hunks.map(({ after }) => ({ before: '', after })) }
}

const changesOf = memoize((trace: Trace) => new FileChanges(trace))

/** Up to the end of the log. */
export function fileChanges(trace: Trace): Pick<FileChanges, 'inOrder' | 'byCall' | 'firsts'> {
  return changesOf(trace).update()
}
