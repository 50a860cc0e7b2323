import { type ReactNode, useEffect, useState } from 'react'
import { TextBlock } from '../base/controls/text-block'

/** Whether this page came from a host that is not the `stepwell` command. */
function useIsStatic(): boolean {
  const [isStatic, setIsStatic] = useState(false)

  useEffect(() => {
    fetch('stepwell-version').then(
      ({ headers }) => setIsStatic(!headers.has('stepwell-version')),
      // The command that served the page has exited.
      () => {},
    )
  }, [])
  return isStatic
}

export function Instructions({ isConnected }: { readonly isConnected: boolean }): ReactNode {
  const isStatic = useIsStatic()

  return (
    <section className="stack" aria-label="How to attach">
      <h2>{isConnected ? 'Attach another agent' : 'Debug the agent that you already have'}</h2>
      <p className="muted">
        Put this in front of the command that starts it, and open the URL that is printed. Its run
        appears here, where you can hold it, change one thing, and let it go on. Its code stays as
        it is.
      </p>
      <TextBlock label="Command" text="stepwell attach -- python agent.py" />
      {isStatic && (
        <p className="attach-note">
          Attaching needs the <code>stepwell</code> command, on the machine where your agent runs.
          This copy of the app is a static site, and cannot see your processes. The command serves a
          copy of its own.
        </p>
      )}
      <ul className="muted attach-tips">
        <li>
          <code>--pause</code> holds the agent before its first request.
        </li>
        <li>
          <code>--upstream URL</code> names the provider, if your environment does not.
        </li>
        <li>
          An argument such as <code>{'{{question}}'}</code> is filled in here for each run, or from
          each case in the workbench.
        </li>
        <li>With no command, it prints the variables to start your agent with.</li>
      </ul>
      {!isConnected && !isStatic && <p className="muted">Nothing is attached now.</p>}
    </section>
  )
}
