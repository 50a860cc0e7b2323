import type { Trace } from '../../trace/trace'
import type { SessionInfo } from '../log-file'
import type { Dialogue } from './dialogue'

/** Writes one file, in a format that holds the conversation as the user sees it. */
export interface Writer {
  /** What the file begins with, given its first session's name. */
  head?(name: string): string
  /** The pieces for the session at this place in the file. */
  session(dialogue: Dialogue, place: number, trace: Trace): Iterable<string>
  /** The pieces that it has held back, once there are no more sessions. */
  rest?(): Iterable<string>
  /** What it writes of a session beside the dialogue, in which masks are counted too. */
  otherTexts?(trace: Trace, info: SessionInfo): string[]
  /** What stands between the pieces. */
  readonly joint?: string
  readonly end?: string
}
