/** A piece of a file, and what took its place. With no `before`, the log does not say what was there. */
export interface Hunk {
  readonly before?: string
  readonly after: string
}

/** What one call does to one file. */
export interface FileEdit {
  /** `write` sets the whole text of a file that may or may not have been there. */
  readonly kind: 'create' | 'write' | 'edit' | 'delete'
  readonly path: string
  /** A move deletes one file, and edits another. */
  readonly movedTo?: string
  readonly movedFrom?: string
  readonly hunks: readonly Hunk[]
}

/** Models write both `./a.ts` and `a.ts`. */
export function plainPath(path: string): string {
  return path.trim().replace(/^(\.\/)+/, '')
}
