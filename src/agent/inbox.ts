import type { Draft, LogEvent } from '../log/events'
import { type Image, type InputKind, type Source, textContent } from '../log/message'
import type { Plugin } from './plugin'
import type { Inbox, InboxItem, State } from './state'

export function addInput(
  kind: InputKind,
  text: string,
  from: Source = { kind: 'user' },
  images: readonly Image[] = [],
): Draft {
  const content = [...textContent(kind === 'peer' ? `[peer message] ${text}` : text), ...images]
  return { type: 'inbox/add', data: { kind, message: { content, source: { ...from, via: kind } } } }
}

/** The cause `interrupted` ends the turn for that reason. Any other ends it `aborted`. */
export function cancel(cause: string, { keepInbox = false } = {}): Draft {
  return { type: 'agent/cancel', data: { cause, keepInbox } }
}

export function wakes({ kind }: { kind: InputKind }): boolean {
  return kind === 'followup' || kind === 'steer'
}

export function foldInbox(inbox: Inbox, { type, data }: LogEvent): void {
  switch (type) {
    case 'inbox/add':
      inbox.items.push({ id: inbox.nextId++, ...data })
      inbox.awake ||= wakes(data)
      break
    case 'inbox/wake':
      inbox.awake = true
      break
    case 'inbox/remove':
      inbox.items = inbox.items.filter(({ id }) => id !== data.id)
      break
    case 'inbox/claim':
      inbox.items = inbox.items.filter(({ id }) => !data.ids.includes(id))
      break
    case 'agent/cancel':
      inbox.awake = false
      if (!data.keepInbox) inbox.items = []
  }
}

/** What a claim would take now: next-step input and, first in a turn, one queued message. */
export function claimable(state: State, plugins: readonly Plugin[]): InboxItem[] {
  const { items } = state.inbox
  const nextStep = items.filter(
    (item) =>
      item.kind !== 'followup' && !plugins.some((plugin) => plugin.defersInput?.(state, item)),
  )
  const queued = state.turn?.claims ? undefined : items.find(({ kind }) => kind === 'followup')

  return queued ? [...nextStep, queued] : nextStep
}
