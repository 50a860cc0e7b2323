import { announce, check } from './actions/check-calls'
import { claim } from './actions/claim'
import { close } from './actions/close'
import { prepare } from './actions/prepare'
import { recover } from './actions/recover'
import { run } from './actions/run'
import { send } from './actions/send'
import { enter, finish, stopping } from './actions/step'
import { claimable, wakes } from './inbox'
import type { Action, CoreActionName, Plugin } from './plugin'
import { batchOf, heldCalls, type OpenRequest, type State, type Step } from './state'

type CoreAction = Action<CoreActionName>

/** The action to perform next: a plugin's if one asks, else the core's, else none. It reads only the state. */
export function next(state: State, plugins: readonly Plugin[]): Action | undefined {
  const { turn } = state
  if (turn?.closing) return close
  if (turn?.sideRequest) return requestAction(turn.sideRequest)
  if (heldCalls(state).length > 0)
    return plugins.map((plugin) => plugin.releaseAction?.(state)).find(Boolean)

  const core = coreAction(state, plugins)
  if (core === close) return close

  for (const plugin of plugins) {
    const action = plugin.nextAction?.(state, core?.name)
    if (action) return action
  }
  return core
}

function coreAction(state: State, plugins: readonly Plugin[]): CoreAction | undefined {
  const { turn, inbox } = state
  if (!turn) return inbox.awake && inbox.items.some(wakes) ? claim : undefined
  if (turn.step) return stepAction(state, turn.step)

  if (turn.nextStep !== 'none' || turn.entering.length > 0) return turn.claimed ? enter : claim
  if (claimable(state, plugins).length > 0) return claim
  return turn.stopping ? close : stopping
}

function stepAction(state: State, step: Step): CoreAction {
  if (step.request) return requestAction(step.request)

  const batch = batchOf(state)
  if (batch.some(({ phase }) => phase === 'announced')) return check
  if (batch.length > 0) return run
  return step.calls.some(({ phase }) => phase === 'new') ? announce : finish
}

function requestAction({ phase, stale, notBefore }: OpenRequest): CoreAction {
  if (phase === 'failed') return recover
  return phase === 'ready' && !stale ? send : { ...prepare, notBefore }
}
