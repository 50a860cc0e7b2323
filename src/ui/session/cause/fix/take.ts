import { standingOf, subjectOf } from '../../../../cause/fix/suggestion'
import { agentChanges, textFor, textsOfAgent } from '../../../../cause/fix/texts'
import type { AgentFile } from '../../../../formats/agent-file'
import type { Suggestion } from '../../../../formats/experiment-file'
import { isAttached } from '../../../base/stores/attachments'
import { isPast, stopBy, visit } from '../../../base/stores/cursor'
import { changeAgent, rerun } from '../../../base/stores/debugging'
import { notify } from '../../../base/stores/notices'
import { useSession, whenCurrent } from '../../../base/stores/session'
import { agentOf } from '../../../base/stores/sessions'
import { changeWithUndo } from '../../agent/undoable-change'

/** Makes the edit in the agent that the session ends with. In the past, it would open a fork. */
export async function takeSuggestion(suggestion: Suggestion): Promise<void> {
  if (isPast(useSession.getState().view)) visit(Infinity)

  const view = await whenCurrent(async () => useSession.getState().view)
  if (isPast(view)) throw new Error('Nothing was changed, so that your edit stays open.')

  const agent = agentOf(view.state)
  const texts = textsOfAgent(agent, isAttached())
  if (standingOf(suggestion, textFor(suggestion, texts)) === 'taken') return

  const changes = agentChanges(agent, suggestion, isAttached())
  const text = `Changed ${subjectOf(suggestion)}.`

  return isAttached()
    ? changeAttached({ ...agent, system: texts[0]?.text ?? '' }, changes, text)
    : changeWithUndo(agent, changes, text)
}

/** An attached agent is changed by edits to its requests, so the Undo is the opposite edit. */
async function changeAttached(
  seen: AgentFile,
  changes: Partial<AgentFile>,
  text: string,
): Promise<void> {
  await changeAgent(changes, seen)

  const { id } = useSession.getState()
  const undo = async (): Promise<void> => {
    if (useSession.getState().id !== id) throw new Error('Open that session to undo the change.')

    const { system, tools } = seen
    await changeAgent(changes.tools ? { tools } : { system }, { ...seen, ...changes })
  }
  notify({ text, undo })
}

/** Goes on in a fork from just before that step's request, with the agent as it is now. */
export async function rerunFrom(step: number): Promise<void> {
  const { trace } = useSession.getState().view
  const request = trace.steps[step - 1]?.request
  const stop = request && stopBy(trace, request.seq)
  if (!stop) throw new Error(`This session has no request at step ${step}.`)

  await rerun(stop.seq)
}
