import { type ReactNode, useMemo } from 'react'
import { filesNamedIn, nameIn, withChosenFiles } from '../../experiments/named-files'
import { FileButton } from '../base/controls/file-button'
import { textsOfFiles } from '../base/stores/import/settings-file'
import { notify } from '../base/stores/notices'
import { changeLater, type Editing, useIsReadOnly } from './use-experiment'

const LISTED_FILES = 5

/** A page cannot open a file by its path, so this asks for each one that the experiment names. */
export function MissingFiles({ id, experiment }: Editing): ReactNode {
  const { agent, variants, prompt, assert, cases } = experiment
  const paths = useMemo(() => filesNamedIn(experiment), [agent, variants, prompt, assert, cases])
  const isReadOnly = useIsReadOnly()

  const [first] = paths
  if (first === undefined) return null

  const take = async (files: File[]): Promise<void> => {
    const chosen = await textsOfFiles(files)
    const [only] = chosen.values()
    const stray = [...chosen.keys()].find((name) => !paths.map(nameIn).includes(name))
    // One file stands for the first of its name, or with another name for the only one that is wanted.
    const path = paths.find((one) => chosen.has(nameIn(one))) ?? (paths.length === 1 && first)

    if (chosen.size === 1 && only !== undefined && path) chosen.set(path, only)
    else if (stray) throw new Error(`The experiment names no file ${stray}.`)

    await changeLater(id, (now) => {
      const { changes, notes } = withChosenFiles(now, chosen)
      if (notes.length > 0) notify({ text: notes.join(' ') })
      return changes
    })
  }

  return (
    <div className="banner past wordy" role="status">
      <span>
        This experiment needs <code>{paths.slice(0, LISTED_FILES).join(', ')}</code>
        {paths.length > LISTED_FILES && ` and ${paths.length - LISTED_FILES} more`}.
      </span>
      <FileButton look="quiet" disabled={isReadOnly} onFiles={take}>
        {paths.length > 1 ? 'Choose the files' : 'Choose the file'}
      </FileButton>
    </div>
  )
}
