import type { AgentFile } from '../../../formats/agent-file'

/** One setting of the agent file: a key, or a field of the object under it. */
export interface Setting {
  readonly label: string
  readonly key: keyof AgentFile
  readonly field?: string
  readonly kind: 'prompt' | 'number' | 'json' | 'switch'
  readonly hint?: string
}

type Entry = readonly [label: string, field: string, kind: Setting['kind'], hint?: string]

function under(key: keyof AgentFile, ...entries: Entry[]): Setting[] {
  return entries.map(([label, field, kind, hint]) => ({ label, key, field, kind, hint }))
}

export const SYSTEM: Setting = { label: 'System prompt', key: 'system', kind: 'prompt' }

export const VARIABLES: Setting = {
  label: 'Variables',
  key: 'variables',
  kind: 'json',
  hint: 'Each fills {{name}} in any prompt.',
}

export const MODEL = under(
  'model',
  [
    'Parameters',
    'params',
    'json',
    'Added to the body, such as {"temperature": 0, "max_tokens": 500}.',
  ],
  ['Reply schema', 'schema', 'json', 'A JSON Schema, for structured output.'],
  [
    'Context window',
    'contextWindow',
    'number',
    'In tokens. Lets compaction start before an overflow.',
  ],
  [
    'Price',
    'price',
    'json',
    '{"input", "output", "cached"} per million tokens, in place of the list price.',
  ],
  [
    'Longest silence, in ms',
    'silenceMs',
    'number',
    'Then the request is retried. Five minutes by default.',
  ],
)

/** The plugins' settings, a section each. */
export const SECTIONS: Record<string, readonly Setting[]> = {
  Limits: under(
    'limits',
    ['Steps in a turn or node', 'maxSteps', 'number'],
    ['Tokens in a turn', 'maxTokens', 'number'],
    ['Cost of a turn', 'maxCost', 'number'],
  ),
  Planning: under(
    'plan',
    ['Nodes in a plan', 'maxNodes', 'number'],
    ['Decompose prompt', 'decomposePrompt', 'prompt', 'Knows {{system}} and {{tools}}.'],
    ['Node prompt', 'nodePrompt', 'prompt', 'Knows {{node}}, {{description}} and {{plan}}.'],
    ['Summary prompt', 'summaryPrompt', 'prompt', 'Knows {{node}} and {{description}}.'],
    ['Final-answer prompt', 'answerPrompt', 'prompt', 'Knows {{plan}}.'],
  ),
  Retries: under(
    'retry',
    ['Retries of a request', 'maxRetries', 'number'],
    ['First wait, in ms', 'firstDelayMs', 'number'],
    ['Longest wait, in ms', 'maxDelayMs', 'number'],
  ),
  'Stall guard': under(
    'stall',
    ['Stop repeated calls', 'enabled', 'switch'],
    ['Cancel call number', 'repeats', 'number'],
    ['Exempt tools', 'exempt', 'json', 'A list of names.'],
    ['Give-up prompt', 'giveUpPrompt', 'prompt', 'Knows {{calls}}.'],
  ),
  Compaction: under(
    'compaction',
    ['Compact when too long', 'enabled', 'switch'],
    ['Share of the context window', 'threshold', 'number'],
    ['Prune results over, in characters', 'maxResultChars', 'number'],
    ['Compaction prompt', 'prompt', 'prompt'],
  ),
  Rounds: under(
    'rounds',
    ['Rounds toward a goal', 'maxRounds', 'number'],
    ['Handoff, in characters', 'maxHandoffChars', 'number'],
    ['Goal prompt', 'goalPrompt', 'prompt', 'Knows {{goal}}, {{round}} and {{maxRounds}}.'],
    ['Ralph prompt', 'ralphPrompt', 'prompt', 'Also knows {{handoff}}.'],
  ),
}
