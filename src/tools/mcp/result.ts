import type { CallToolResult } from '@modelcontextprotocol/client'
import type { Secrets } from '../../agent/secrets'
import { canonicalJson, isRecord, stringifyJson, tryJson } from '../../lib/json'
import type { ToolOutput } from '../../log/events'
import type { Block } from '../../log/message'
import { fromBase64, textBlock } from '../output'

export function toOutput(result: CallToolResult, secrets: Secrets): ToolOutput {
  const { content, structuredContent, isError = false } = result
  const blocks = content.map(toBlock)

  // Servers should repeat a structured result as text, but some give only a line about it.
  const texts = content.flatMap((part) => (part.type === 'text' ? [part.text] : []))
  if (structuredContent !== undefined && !isRepeated(structuredContent, texts))
    blocks.push(textBlock(stringifyJson(structuredContent)))

  const first = blocks.findIndex(({ type }) => type === 'text')
  const parted = blocks.map((block, index) =>
    block.type === 'text'
      ? textBlock((index > first ? '\n' : '') + secrets.scrub(block.text))
      : block,
  )
  return { content: parted, isError }
}

/** Servers wrap a value that is no object as `{ result }`, and some give a text for each item of a list. */
function isRepeated(structured: unknown, texts: readonly string[]): boolean {
  const isWrapped = isRecord(structured) && Object.keys(structured).join() === 'result'
  const wanted = [structured, ...(isWrapped ? [structured.result] : [])]
  const values = texts.map((text) => tryJson(text) ?? text)
  const given = new Set([...texts, ...values, values].map((value) => canonicalJson(value)))

  return texts.length > 0 && wanted.some((value) => given.has(canonicalJson(value)))
}

function toBlock(part: CallToolResult['content'][number]): Block {
  switch (part.type) {
    case 'text':
      return textBlock(part.text)
    case 'image':
    case 'audio':
      return fromBase64(part.mimeType, part.data)
    case 'resource_link':
      return textBlock(`[${part.name}](${part.uri}) ${part.description ?? ''}`.trim())
    case 'resource':
      return 'text' in part.resource
        ? textBlock(part.resource.text)
        : fromBase64(part.resource.mimeType ?? '', part.resource.blob)
  }
}

const INVALID_PARAMS = -32_602

/** Some servers refuse bad arguments as a protocol error, which is the model's to mend like any result. */
export function asResult(error: unknown): CallToolResult {
  if (!(error instanceof Error && 'code' in error && error.code === INVALID_PARAMS)) throw error
  return { content: [{ type: 'text', text: error.message }], isError: true }
}
