import { CLAUDE } from './claude-models'
import type { Quirks } from './quirks'

export type RemoteApi = 'openai-chat' | 'openai-responses' | 'anthropic'

export interface Preset {
  readonly name: string
  readonly baseUrl: string
  /** Its other hosts. */
  readonly hosts?: RegExp
  /** Other servers use its port too, so a URL with no path is left as it is. */
  readonly sharesPort?: boolean
  /** The formats that it speaks, the best first. */
  readonly apis: readonly RemoteApi[]
  readonly quirks?: Quirks
  /** Its id in the price list. */
  readonly prices?: string
  /** It says in each reply what that reply cost, in US dollars. */
  readonly reportsCost?: boolean
  /** What to do when it is down, refuses the page or the key, lacks the model, or drops what does not fit its window. */
  readonly fixes?: Partial<Record<'down' | 'cors' | 'key' | 'model' | 'truncation', string>>
  /** Its refusal of a key has no CORS headers, so a page cannot read it. */
  readonly hidesKeyErrors?: boolean
  /** It needs no header of Anthropic's format, and allows none from a page. */
  readonly allowsFewHeaders?: boolean
}

const CHAT = ['openai-chat'] as const
const CHAT_OR_RESPONSES = ['openai-chat', 'openai-responses'] as const
const ALL = ['openai-chat', 'openai-responses', 'anthropic'] as const
const NO_THINKING = { thinking: { type: 'disabled' } }

/** What holds for a preset that does not say otherwise. */
export const USUAL: Quirks = { callIds: 'short', images: true, cache: true, fitSchemas: true }

const PLAIN: Quirks = { limitField: 'max_tokens' }
const OPENAI: Quirks = { limitField: 'max_completion_tokens' }

export const PRESETS = {
  openai: {
    name: 'OpenAI',
    baseUrl: 'https://api.openai.com/v1',
    apis: ['openai-responses', 'openai-chat'],
    quirks: OPENAI,
    prices: 'openai',
    hidesKeyErrors: true,
    fixes: { key: 'Make a key at platform.openai.com.' },
  },
  azure: {
    name: 'Azure',
    baseUrl: 'https://your-resource.openai.azure.com/openai/v1',
    hosts: /\.(openai|cognitiveservices|services\.ai)\.azure\.com$/,
    apis: ['openai-responses', 'openai-chat'],
    quirks: OPENAI,
    prices: 'azure',
    fixes: {
      down: "Copy your resource's endpoint from the Azure portal.",
      key: 'Copy a key from Keys and Endpoint in the Azure portal.',
      model: 'On Azure, the model is the name of your deployment.',
    },
  },
  anthropic: {
    name: 'Anthropic',
    baseUrl: 'https://api.anthropic.com',
    apis: ['anthropic'],
    quirks: { models: CLAUDE },
    prices: 'anthropic',
    fixes: {
      key: 'Make a key at platform.claude.com.',
      cors: 'Your organisation may forbid requests from browsers. The command line still works.',
    },
  },
  gemini: {
    name: 'Gemini',
    baseUrl: 'https://generativelanguage.googleapis.com/v1beta/openai',
    apis: CHAT,
    quirks: { ...OPENAI, extraContent: true, foreignSignature: 'skip_thought_signature_validator' },
    prices: 'google',
    fixes: {
      key: 'Make a key at aistudio.google.com.',
      cors: 'Gemini allows few headers, so remove any that you added.',
    },
  },
  deepseek: {
    name: 'DeepSeek',
    baseUrl: 'https://api.deepseek.com',
    apis: CHAT_OR_RESPONSES,
    quirks: {
      ...PLAIN,
      reasoning: 'reasoning_content',
      emptyReasoning: true,
      images: false,
      jsonMode: true,
      whenForced: NO_THINKING,
    },
    prices: 'deepseek',
    fixes: { key: 'Make a key at platform.deepseek.com.' },
  },
  openrouter: {
    name: 'OpenRouter',
    baseUrl: 'https://openrouter.ai/api/v1',
    apis: CHAT_OR_RESPONSES,
    quirks: {
      ...PLAIN,
      reasoning: 'reasoning_details',
      models: [...CLAUDE, { named: ['anthropic/'], cacheParam: true }],
    },
    prices: 'openrouter',
    reportsCost: true,
    fixes: {
      key: 'Make a key at openrouter.ai/keys.',
      model: 'Names here start with the maker, as in openai/gpt-4o.',
    },
  },
  groq: {
    name: 'Groq',
    baseUrl: 'https://api.groq.com/openai/v1',
    apis: CHAT,
    quirks: PLAIN,
    prices: 'groq',
    fixes: { key: 'Make a key at console.groq.com.' },
  },
  mistral: {
    name: 'Mistral',
    baseUrl: 'https://api.mistral.ai/v1',
    apis: CHAT,
    quirks: {
      ...PLAIN,
      reasoning: 'thinking',
      callIds: 'nine',
      strictRoles: true,
      omit: ['stream_options'],
    },
    prices: 'mistral',
    fixes: {
      key: 'Make a key at console.mistral.ai.',
      cors: 'Mistral allows few headers, so remove any that you added.',
    },
  },
  xai: {
    name: 'xAI',
    baseUrl: 'https://api.x.ai/v1',
    apis: CHAT_OR_RESPONSES,
    quirks: PLAIN,
    prices: 'x-ai',
    fixes: { key: 'Make a key at console.x.ai.' },
  },
  qwen: {
    name: 'Qwen',
    baseUrl: 'https://dashscope-intl.aliyuncs.com/compatible-mode/v1',
    hosts: /^dashscope[\w-]*\.aliyuncs\.com$/,
    apis: CHAT,
    quirks: { ...PLAIN, whenForced: { enable_thinking: false } },
    fixes: { key: 'A Model Studio key works only with the endpoint of its own region.' },
  },
  moonshot: {
    name: 'Moonshot',
    baseUrl: 'https://api.moonshot.ai/v1',
    hosts: /^api\.moonshot\.cn$/,
    apis: CHAT,
    quirks: {
      ...PLAIN,
      reasoning: 'reasoning_content',
      emptyReasoning: true,
      whenForced: NO_THINKING,
    },
    prices: 'moonshotai',
    fixes: { key: 'Make a key at platform.moonshot.ai.' },
  },
  ollama: {
    name: 'Ollama',
    baseUrl: 'http://localhost:11434/v1',
    apis: ALL,
    quirks: { ...PLAIN, reasoning: 'reasoning', toolChoice: 'unsupported' },
    allowsFewHeaders: true,
    fixes: {
      down: 'Start it with: ollama serve',
      cors: "Add this page's origin to OLLAMA_ORIGINS, and restart Ollama.",
      model: 'Fetch it with: ollama pull NAME',
      truncation:
        "Restart Ollama with a larger one, as in OLLAMA_CONTEXT_LENGTH=32768 ollama serve. Give that number as the model's context window too, so that compaction keeps within it.",
    },
  },
  lmstudio: {
    name: 'LM Studio',
    baseUrl: 'http://localhost:1234/v1',
    apis: ALL,
    quirks: { ...PLAIN, reasoning: 'as-sent', toolChoice: 'unnamed' },
    fixes: {
      down: 'Start it with: lms server start --cors',
      cors: 'Restart it with: lms server start --cors',
    },
  },
  llamacpp: {
    name: 'llama.cpp',
    baseUrl: 'http://localhost:8080/v1',
    sharesPort: true,
    apis: ALL,
    quirks: { reasoning: 'as-sent', extraContent: true, toolChoice: 'unnamed' },
    fixes: {
      down: 'Start it with: llama-server --jinja --model FILE',
      cors: "Add this page's origin to --cors-origins.",
      key: 'Give the key that you passed to --api-key.',
    },
  },
  vllm: {
    name: 'vLLM',
    baseUrl: 'http://localhost:8000/v1',
    sharesPort: true,
    apis: ALL,
    quirks: { reasoning: 'same-field', extraContent: true },
    fixes: {
      down: 'Start it with: vllm serve MODEL --enable-auto-tool-choice --tool-call-parser PARSER',
      cors: "Add this page's origin to --allowed-origins.",
      key: 'Give the key that you passed to --api-key.',
    },
  },
  custom: {
    name: 'Custom',
    baseUrl: '',
    apis: ALL,
    quirks: { reasoning: 'same-field', extraContent: true, models: CLAUDE },
  },
} satisfies Record<string, Preset>

export type PresetId = keyof typeof PRESETS

export const PRESET_IDS = Object.keys(PRESETS).filter(isPresetId)

function isPresetId(id: string): id is PresetId {
  return Object.hasOwn(PRESETS, id)
}

/** The preset that a model names, or else the one that its URL is known for. */
export function presetIdOf({
  preset,
  baseUrl = '',
}: {
  readonly preset?: string
  readonly baseUrl?: string
}): PresetId {
  if (preset !== undefined && isPresetId(preset)) return preset
  if (!URL.canParse(baseUrl)) return 'custom'

  const host = new URL(baseUrl).host.replace(/^(127\.0\.0\.1|\[::1\])/, 'localhost')
  const isAt = ({ baseUrl: own, hosts }: Preset): boolean =>
    Boolean(own && new URL(own).host === host) || Boolean(hosts?.test(host))

  return PRESET_IDS.find((id) => isAt(PRESETS[id])) ?? 'custom'
}

export function presetOf(model: Parameters<typeof presetIdOf>[0]): Preset {
  return PRESETS[presetIdOf(model)]
}
