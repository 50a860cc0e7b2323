import type { Draft } from '../../log/events'
import type { Action } from '../plugin'
import type { State, Turn } from '../state'

export const enter: Action<'enter'> = {
  name: 'enter',

  perform({ state }) {
    const turn = turnOf(state)
    const steered = turn.entering.some(
      ({ message: { source } }) => source.kind === 'user' && source.via === 'steer',
    )
    const final = turn.nextStep === 'final' && !steered ? { final: true } : {}

    return [
      { type: 'step/start', data: { turn: turn.number, step: turn.steps + 1, ...final } },
      ...enteringMessages(turn),
    ]
  },
}

export const finish: Action<'finish'> = {
  name: 'finish',

  async perform({ state, hooks }) {
    const turn = turnOf(state)
    await hooks.serial('agent/step-ending', { ranTools: Boolean(turn.step?.calls.length) })
    return [stepEnd(turn)]
  },
}

export const stopping: Action<'stopping'> = {
  name: 'stopping',

  async perform({ state, hooks }) {
    await hooks.serial('agent/turn-stopping', { turn: state.turns })
    return [{ type: 'turn/stopping', data: {} }]
  },
}

export function turnOf({ turn }: State): Turn {
  if (!turn) throw new Error('No turn is open.')
  return turn
}

export function enteringMessages({ entering }: Turn): Draft[] {
  return entering.map(({ message }) => ({ type: 'user/message', data: { message } }))
}

export function stepEnd({ number, steps }: Turn): Draft {
  return { type: 'step/end', data: { turn: number, step: steps } }
}
