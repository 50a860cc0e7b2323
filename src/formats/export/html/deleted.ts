import { memoize } from '../../../lib/memoize'
import { fileChanges } from '../../../trace/file-edits/changes'
import type { FileEdit } from '../../../trace/file-edits/file-edit'
import type { Overview } from '../../../trace/overview'
import type { Finding } from '../../../trace/overview/findings/finding'
import { type CallSpan, contentAt, type Span } from '../../../trace/span'
import type { Trace } from '../../../trace/trace'

// What the user has deleted is in no report, nor is anything that would quote it.

export function isDeleted(span: Span): boolean {
  return contentAt(span, Infinity)?.deleted === true
}

export function withoutDeleted(overview: Overview, trace: Trace): Overview {
  const { kept } = pathsOf(trace)

  return {
    ...overview,
    findings: overview.findings.map((finding) => withoutQuotes(finding, trace)),
    filesChanged: overview.filesChanged.filter((path) => kept.has(path)),
  }
}

/** None if a deleted call changed one of its files, since a diff would show what that call wrote. */
export function editsToShow(call: CallSpan, trace: Trace): readonly FileEdit[] {
  const edits = fileChanges(trace).byCall.get(call)?.edits ?? []
  return edits.some(({ path }) => pathsOf(trace).deleted.has(path)) ? [] : edits
}

function withoutQuotes(finding: Finding, trace: Trace): Finding {
  const spans = finding.places.flatMap(({ seq }) => trace.ownerOf(seq) ?? [])

  return spans.some(isDeleted)
    ? { ...finding, subject: undefined, text: 'In something that was deleted.' }
    : finding
}

/** The files that deleted calls changed, and those that the others did. An export's trace does not grow. */
const pathsOf = memoize((trace: Trace) => {
  const paths = { deleted: new Set<string>(), kept: new Set<string>() }

  for (const { call, edits } of fileChanges(trace).inOrder)
    for (const { path } of edits) paths[isDeleted(call) ? 'deleted' : 'kept'].add(path)
  return paths
})
