import type { ModelRule } from './quirks'

/** What Claude's models refuse, whoever serves them. */
export const CLAUDE: ModelRule[] = [
  { named: ['claude-3-haiku', 'claude-3-opus'], maxOutput: 4096 },
  { named: ['claude-3-5'], maxOutput: 8192 },
  { named: ['claude-opus-4'], maxOutput: 32_000 },
  { named: ['claude-sonnet-4', 'claude-haiku-4', 'claude-opus-4-5'], maxOutput: 64_000 },
  {
    named: ['claude-sonnet-4-6', 'claude-opus-4-6', 'claude-opus-4-7', 'claude-opus-4-8'],
    maxOutput: 128_000,
  },
  {
    named: ['claude-haiku-5', 'claude-sonnet-5', 'claude-opus-5', 'claude-fable-5'],
    maxOutput: 128_000,
  },
  {
    named: [
      'claude-sonnet-5-5',
      'claude-opus-5-5',
      'claude-fable-5-1',
      'claude-fable-5-2',
      'claude-mythos-5-1',
    ],
    toolChoice: 'asked',
  },
]
