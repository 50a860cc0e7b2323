import { ChevronDown, ChevronRight } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { count } from '../../../lib/numbers'
import type { MadeEdit } from '../../../trace/file-edits/by-file'
import { Button } from '../../base/controls/button'
import { useSession } from '../../base/stores/session'
import { inspect } from '../../base/stores/shown-session'
import { EditDiffs, LineCounts } from './edit-diff'

/** With more edits than this, the list of files says more at a glance than their diffs. */
const OPEN_EDITS = 12
const FIRST_FILES = 100
const FIRST_EDITS = 20

interface ChangedFilesProps {
  readonly files: readonly (readonly [path: string, edits: readonly MadeEdit[]])[]
  readonly startsClosed: boolean
}

export function ChangedFiles({ files, startsClosed }: ChangedFilesProps): ReactNode {
  const edits = files.flatMap(([, made]) => made.map(({ edit }) => edit))
  const startsOpen = !startsClosed && edits.length <= OPEN_EDITS

  return (
    <>
      <h3 className="row">
        {count(files.length, 'file')} changed <LineCounts edits={edits} />
      </h3>
      <FirstOf items={files} first={FIRST_FILES} noun="more file">
        {([path, made]) => (
          <ChangedFile key={path} path={path} made={made} startsOpen={startsOpen} />
        )}
      </FirstOf>
    </>
  )
}

interface ChangedFileProps {
  readonly path: string
  readonly made: readonly MadeEdit[]
  readonly startsOpen: boolean
}

function ChangedFile({ path, made, startsOpen }: ChangedFileProps): ReactNode {
  const [isOpen, setIsOpen] = useState(startsOpen)
  const nameStart = path.search(/[^/\\]*$/)

  return (
    <div className="changed-file">
      <button
        type="button"
        className="row"
        aria-expanded={isOpen}
        title={path}
        onClick={() => setIsOpen(!isOpen)}
      >
        {isOpen ? <ChevronDown aria-hidden /> : <ChevronRight aria-hidden />}
        <span className="path mono grow">
          <span className="clip muted folder">
            <bdi>{path.slice(0, nameStart)}</bdi>
          </span>
          <b className="clip">{path.slice(nameStart)}</b>
        </span>
        {made.at(-1)?.edit.kind === 'delete' && <span className="tag">deleted</span>}
        {made.length > 1 && <small className="muted">{count(made.length, 'edit')}</small>}
        <LineCounts edits={made.map(({ edit }) => edit)} />
      </button>
      {isOpen && (
        <FirstOf items={made} first={FIRST_EDITS} noun="more edit">
          {(one, place) => <Edit key={place} made={one} />}
        </FirstOf>
      )}
    </div>
  )
}

function Edit({ made: { session, call, edit } }: { readonly made: MadeEdit }): ReactNode {
  const isSelected = useSession((store) => store.selection?.span === call)

  return (
    <>
      <button
        type="button"
        className="clip edit-step"
        aria-current={isSelected}
        onClick={() => inspect(session.id, call)}
      >
        <span>Step {call.step}</span> · {call.start.data.name}
        {'name' in session && ` · Sub-agent: ${session.name}`}
      </button>
      <EditDiffs edits={[edit]} />
    </>
  )
}

interface FirstOfProps<Item> {
  readonly items: readonly Item[]
  readonly first: number
  readonly noun: string
  readonly children: (item: Item, place: number) => ReactNode
}

/** The start of a long list, and twice as much at each request. */
function FirstOf<Item>({ items, first, noun, children }: FirstOfProps<Item>): ReactNode {
  const [shown, setShown] = useState(first)
  const more = Math.min(shown, items.length - shown)

  return (
    <>
      {items.slice(0, shown).map(children)}
      {more > 0 && (
        <Button look="quiet" onClick={() => setShown(2 * shown)}>
          Show {count(more, noun)}
        </Button>
      )}
    </>
  )
}
