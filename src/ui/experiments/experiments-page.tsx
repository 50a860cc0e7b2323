import './experiments.css'
import type { ReactNode } from 'react'
import { settingsOf } from '../../experiments/overlay'
import { requestsIn } from '../../experiments/workbench/from-session'
import { type Experiment, parseExperiment } from '../../formats/experiment-file'
import { Card } from '../base/controls/card'
import { PageHeader } from '../base/controls/page-header'
import { Empty } from '../base/controls/panel'
import { UNNAMED, useExperimentList } from '../base/stores/experiment-list'
import { experimentService, openExperiment } from '../base/stores/experiments'
import { attempt } from '../base/stores/notices'
import { hrefOf } from '../base/stores/route'
import { useSession } from '../base/stores/session'
import { agentOf } from '../base/stores/sessions'
import { focusCase } from './cases/case-focus'
import { ExperimentView } from './experiment-view'
import { useExperiment } from './use-experiment'

/** The open session's agent and model, with these messages as its cases. */
function fromSession(messages: readonly string[], more: object = {}): Experiment {
  const cases = (messages.length > 0 ? messages : ['']).map((message) => ({ message }))
  const agent = settingsOf(agentOf(useSession.getState().view.trace.head))

  return parseExperiment({ agent, prompt: '{{message}}', cases, ...more })
}

const STARTS: readonly {
  title: string
  text: string
  make: () => Experiment | Promise<Experiment>
}[] = [
  {
    title: 'New workbench',
    text: "The open session's prompt, tools and model. Type a message, and run it.",
    make: () => {
      focusCase(0)
      return fromSession([])
    },
  },
  {
    title: 'Example: does a calculator rule help?',
    text: 'Two prompts on eight cases. It runs on the demo model, with no key.',
    make: async () =>
      parseExperiment(await (await fetch('examples/experiments/calculator.json')).json()),
  },
  {
    title: 'Ablate the prompt',
    text: 'Drops each paragraph of the session’s prompt in turn, to show which matter.',
    make: () =>
      fromSession(requestsIn(useSession.getState().view.trace.log.events), {
        name: 'Ablation',
        ablate: 'prompt',
        repeats: 5,
      }),
  },
]

export function ExperimentsPage({ id }: { readonly id: string }): ReactNode {
  return <main className="main">{id ? <Loaded id={id} /> : <List />}</main>
}

function Loaded({ id }: { readonly id: string }): ReactNode {
  const opened = useExperiment(id)

  if (typeof opened === 'string') return <Empty>{opened}</Empty>
  return opened && <ExperimentView {...opened} />
}

function List(): ReactNode {
  const experiments = useExperimentList() ?? []
  const start = async (make: (typeof STARTS)[number]['make']): Promise<void> =>
    openExperiment(await (await experimentService()).add(await make()))

  return (
    <>
      <PageHeader title="Experiments" />
      <div className="scroller">
        <div className="stack experiment-list">
          <p className="muted">
            Change a prompt and see the answers. Add columns to compare, cases to test, and
            assertions to get a score.
          </p>
          {STARTS.map(({ title, text, make }) => (
            <Card key={title} title={title} text={text} onClick={() => attempt(start(make))} />
          ))}
          <p className="muted">
            To test an edit on a run that went wrong, choose This is wrong in its session. Import
            takes experiment and result files.
          </p>

          {experiments.length > 0 && <h2>Yours</h2>}
          <ul aria-label="Your experiments">
            {experiments.map(({ id, name, addedAt }) => (
              <li key={id} className="session-row">
                <a href={hrefOf({ experiment: id })}>
                  <span className="clip grow">{name || UNNAMED}</span>
                  <small className="muted">{new Date(addedAt).toLocaleString()}</small>
                </a>
              </li>
            ))}
          </ul>
        </div>
      </div>
    </>
  )
}
