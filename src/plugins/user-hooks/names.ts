/** What a user's hook can export, and how each listener is called. */
export const LISTENERS = {
  sections: '(agent)',
  redact: '(text)',
  'agent/pre-step': '({ messages }, next, agent)',
  'agent/request': '({ system, tools, config }, next, agent)',
  'llm/stream': '(request, next, agent)',
  'agent/request-error': '({ error, purpose, attempt }, next, agent)',
  'tools/pre-execute': '(call, next, agent)',
  'tools/execute': '(call, next, agent)',
  'tools/post-execute': '(call, next, agent)',
  'agent/step-ending': '({ ranTools }, agent)',
  'agent/turn-stopping': '({ turn }, agent)',
  'agent.step_intro': '(event, agent)',
  'agent.step_iteration': '(event, agent)',
  'agent.step_leave': '(event, agent)',
  'agent.tool_call': '(event, agent)',
  'agent.tool_return': '(event, agent)',
  'session/event': '({ type, data }, agent)',
  'agent/status': '(status, agent)',
  'agent/inbox': '(items, agent)',
} as const

export type ListenerName = keyof typeof LISTENERS
