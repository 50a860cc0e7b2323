import './markdown.css'
import { memo, type ReactNode, useDeferredValue, useState } from 'react'
import ReactMarkdown, { type Components } from 'react-markdown'
import remarkGfm from 'remark-gfm'
import { LongText } from '../controls/long-text'
import { BlockSplitter } from './blocks'

/** A longer block takes too long to parse for every frame, and is shown as it was written. */
const MAX_BLOCK_CHARS = 12_000

const FIRST_CHARS = 4000
/** Blocks go in groups, so that a growing reply redraws and lays out only its last group. */
const GROUP_BLOCKS = 40

const PLUGINS = [remarkGfm]

const link = (href: string | undefined, children: ReactNode): ReactNode => (
  <a href={href} target="_blank" rel="noreferrer">
    {children}
  </a>
)

const COMPONENTS: Components = {
  a: ({ href, children }) => link(href, children),
  // Loading an image would let a model's output reach any server.
  img: ({ src, alt }) => link(src, `Image: ${alt || src}`),
}

const Block = memo(function Block({ text }: { readonly text: string }): ReactNode {
  if (text.length > MAX_BLOCK_CHARS)
    return (
      <pre>
        <LongText text={text} />
      </pre>
    )

  return (
    <ReactMarkdown remarkPlugins={PLUGINS} components={COMPONENTS}>
      {text}
    </ReactMarkdown>
  )
})

const Group = memo(
  function Group({ blocks }: { readonly blocks: readonly string[] }): ReactNode {
    return (
      <div className={blocks.length === GROUP_BLOCKS ? 'blocks piece' : 'blocks'}>
        {Array.from(blocks.entries(), ([place, block]) => (
          <Block key={place} text={block} />
        ))}
      </div>
    )
  },
  (a, b) =>
    a.blocks.length === b.blocks.length && a.blocks.every((block, n) => block === b.blocks[n]),
)

const Groups = memo(function Groups({ text }: { readonly text: string }): ReactNode {
  const [splitter] = useState(() => new BlockSplitter())
  const blocks = splitter.split(text)
  const starts = Array.from(
    { length: Math.ceil(blocks.length / GROUP_BLOCKS) },
    (_, n) => n * GROUP_BLOCKS,
  )

  return starts.map((start) => (
    <Group key={start} blocks={blocks.slice(start, start + GROUP_BLOCKS)} />
  ))
})

interface MarkdownProps {
  readonly text: string
  readonly isStreaming: boolean
}

/** Text is parsed between frames. A finished text shows its start at once, so that it scrolls into view whole. */
export function Markdown({ text, isStreaming }: MarkdownProps): ReactNode {
  return (
    <div className="markdown">
      <Groups text={useDeferredValue(text, text.slice(0, isStreaming ? 0 : FIRST_CHARS))} />
    </div>
  )
}
