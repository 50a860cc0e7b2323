import type * as z from 'zod'
import type { Chunk } from '../log/chunks'
import type { Draft, LogEvent } from '../log/events'
import type { Log } from '../log/log'
import type { Hooks, Listeners, Observers } from './hooks'
import type { EventDefinition } from './plugin-events'
import type { Provider } from './provider'
import type { Slice } from './slice'
import type { InboxItem, Scope, State } from './state'
import type { Tool } from './tool'

/** What the loop needs from the world around it. */
/** Ends an action with no effect. The driver chooses it again once the gate lets the agent go on. */
export class ActionPutOff extends Error {}

export interface Host {
  provider(api: string): Provider
  now(): number
  sleep(ms: number, signal: AbortSignal): Promise<void>
  /** Resolves once everything logged so far is stored. A host that pauses the agent instead throws `ActionPutOff`. */
  commit(): Promise<void>
}

export interface ActionContext {
  readonly state: State
  readonly log: Log
  readonly plugins: readonly Plugin[]
  readonly host: Host
  readonly signal: AbortSignal
  readonly hooks: Hooks
  /** The log's length when this agent opened it. */
  readonly openedAt: number
  /** Logs at once, ahead of the events that the action returns. */
  progress(...drafts: Draft[]): void
  emit(chunks: readonly Chunk[]): void
}

/** The smallest thing that the driver does. It returns at least one event. */
export interface Action<Name extends string = string> {
  readonly name: Name
  /** The driver waits at the stop until this time, so that a pause can cut the wait short. */
  readonly notBefore?: number
  perform(context: ActionContext): Draft[] | Promise<Draft[]>
}

export type CoreActionName =
  | 'claim'
  | 'enter'
  | 'prepare'
  | 'send'
  | 'recover'
  | 'announce'
  | 'check'
  | 'run'
  | 'finish'
  | 'stopping'
  | 'close'

/** One field of a form, which edits one field of an object in the agent file, or with no `field` the whole value. */
export type FormField = readonly [
  label: string,
  field: string | undefined,
  kind: 'prompt' | 'number' | 'json' | 'switch',
  hint?: string,
]

/** A plugin's section of the Agent panel. It edits the object under the plugin's name. */
export interface SettingsForm {
  readonly title: string
  /** Lower places come first. */
  readonly place: number
  /** It is shown outside Advanced. */
  readonly isCommon?: boolean
  readonly fields: readonly FormField[]
}

/** A plugin is data: the loop asks it, and it keeps its own state only in its slice. */
export interface Plugin {
  readonly name: string
  /** The event types that it adds to the log. */
  readonly events?: Readonly<Record<string, EventDefinition>>
  /** The keys that it adds to the agent file. */
  readonly settings?: Readonly<Record<string, z.ZodType>>
  readonly form?: SettingsForm
  readonly slice?: Slice<unknown>
  readonly hooks?: Listeners
  readonly observers?: Observers
  readonly children?: readonly Plugin[]
  /** Plugins that come and go with the state. They follow this one, and have no slice. */
  dynamicPlugins?(state: State): readonly Plugin[]
  /** For a plugin that divides a turn into scopes. */
  readonly scopes?: {
    /** The scope that an event enters, or `leave` if the event ends one. */
    changeAt(event: LogEvent): Pick<Scope, 'id' | 'label'> | 'leave' | undefined
    /** The event with which another plugin ends the current scope as stalled. */
    readonly stalled: Draft
  }
  /** The named stop that follows each of its actions. */
  readonly stops?: Readonly<Record<string, string>>
  /** Text to go after the agent's system prompt. */
  sections?(state: State): string[]
  tools?(state: State): readonly Tool[]
  /**
   * Asked between actions. Return an action to run it now, or nothing to leave the choice to later
   * plugins and then to the core. `core` names the core's choice, and is absent when it is idle.
   */
  nextAction?(state: State, core: CoreActionName | undefined): Action | undefined
  /** Asked in place of `nextAction` while calls wait for the user. Return an action that decides some of them. */
  releaseAction?(state: State): Action | undefined
  /** Return true to keep an item in the inbox, although the next step would take it. */
  defersInput?(state: State, item: InboxItem): boolean
  /** Events to log as a turn ends, for whatever reason, to close what the plugin has open. */
  closingEvents?(state: State): Draft[]
  /** Events to log when a stored, imported or forked log is opened. */
  openingEvents?(state: State): Draft[]
}

export function withChildren(plugins: readonly Plugin[]): Plugin[] {
  return plugins.flatMap((plugin) => [plugin, ...withChildren(plugin.children ?? [])])
}

/** The tools on offer, in registration order. The first to take a name keeps it. */
export function toolsOf(state: State, plugins: readonly Plugin[]): Map<string, Tool> {
  const tools = new Map<string, Tool>()

  for (const tool of plugins.flatMap((plugin) => plugin.tools?.(state) ?? [])) {
    if (!tools.has(tool.name)) tools.set(tool.name, tool)
  }
  return tools
}
