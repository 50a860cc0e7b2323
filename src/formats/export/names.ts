/** The formats that a session can be exported in, by their names on the command line. */
export const EXPORT_FORMATS = {
  jsonl: {
    label: 'Session log',
    extension: 'jsonl',
    hint: 'Every event, with edited and deleted text too',
  },
  html: {
    label: 'HTML page',
    extension: 'html',
    hint: 'A report with your notes and changes, and no text that you took out',
  },
  'html-diff': {
    label: 'HTML page with diffs',
    extension: 'html',
    hint: 'The same, with the words that your edits replaced',
  },
  markdown: { label: 'Markdown', extension: 'md', hint: 'The conversation as you see it' },
  openai: {
    label: 'OpenAI fine-tuning',
    extension: 'jsonl',
    hint: 'A line of messages for each session',
  },
  atif: {
    label: 'ATIF',
    extension: 'json',
    hint: 'For Harbor, Phoenix and other trajectory readers',
  },
  otlp: {
    label: 'OTLP trace',
    extension: 'json',
    hint: 'For Langfuse and other OpenTelemetry tools',
  },
}

export type ExportFormat = keyof typeof EXPORT_FORMATS

export const EXPORT_NAMES = Object.keys(EXPORT_FORMATS).filter(
  (name): name is ExportFormat => name in EXPORT_FORMATS,
)
