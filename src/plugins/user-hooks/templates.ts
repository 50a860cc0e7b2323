interface Template {
  readonly label: string
  readonly hint: string
  readonly name: string
  readonly code: string
}

export const HOOK_TEMPLATES: readonly Template[] = [
  {
    label: 'Redact a secret',
    hint: 'Takes a pattern out of all that tools give, before the log or the model gets it',
    name: 'redact',
    code: `const SECRET = /sk-[\\w-]{8,}/g

export default {
  // Gets each text before it is logged: a result, also one that you type,
  // an error, and what a script prints or writes.
  redact: (text) => text.replace(SECRET, '[redacted]'),
}
`,
  },
  {
    label: 'Deny a tool',
    hint: 'Refuses some calls, and tells the model why',
    name: 'deny',
    code: `export default {
  'tools/pre-execute'(call, next) {
    if (call.name !== 'write_file') return next()

    return { kind: 'deny', reason: 'Files are read-only.' }
  },
}
`,
  },
  {
    label: 'Switch model on error',
    hint: 'Retries a failed request with another model',
    name: 'fallback',
    code: `const FALLBACK = 'name-of-another-model'

export default {
  'agent/request-error'({ error, purpose }, next, agent) {
    if (agent.memory.turn === agent.turn) return next()
    if (purpose !== 'main' || error.kind === 'overflow') return next()

    agent.memory.turn = agent.turn
    return { kind: 'retry' }
  },

  'agent/request'(request, next, agent) {
    if (agent.memory.turn !== agent.turn) return next()

    request.config.id = FALLBACK
    return next(request)
  },
}
`,
  },
  {
    label: 'Keep going until a check passes',
    hint: 'Sends the model back when it stops too soon',
    name: 'check',
    code: `const MAX_STEPS = 10

export default {
  'agent/turn-stopping'(event, agent) {
    // agent.reply holds the model's last words, if you would rather check those.
    if ('report.md' in agent.files) return

    if (agent.step < MAX_STEPS) agent.steer('report.md is missing. Write it before you stop.')
    else agent.halt('The check still fails.')
  },
}
`,
  },
  {
    label: 'Inject faults',
    hint: 'Fails some requests and calls, to see how the agent copes',
    name: 'faults',
    code: `// Math.random is seeded from the log, so a fork meets the same faults.
const RATE = 0.3

export default {
  'llm/stream'(request, next) {
    if (Math.random() >= RATE) return next()

    return { error: { kind: 'server', message: 'An injected fault.' } }
  },

  'tools/execute'(call, next) {
    if (Math.random() >= RATE) return next()

    return { content: 'An injected fault.', isError: true }
  },
}
`,
  },
  {
    label: 'Blank',
    hint: 'Starts with a section for the system prompt',
    name: 'hook',
    code: `export default {
  sections(agent) {
    return [\`This is turn \${agent.turn}.\`]
  },
}
`,
  },
]
