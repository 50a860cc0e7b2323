import './markdown.css'
import { memo, type ReactNode, useDeferredValue, useState } from 'react'
import ReactMarkdown, { type Components } from 'react-markdown'
import remarkGfm from 'remark-gfm'
import { LongText } from '../controls/long-text'
import { BlockSplitter } from './blocks'

/** A longer block takes too long to parse for every frame, and is shown as it was written. */
const MAX_BLOCK_CHARS = 12_000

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

const Blocks = memo(function Blocks({ text }: { readonly text: string }): ReactNode {
  const [splitter] = useState(() => new BlockSplitter())
  return Array.from(splitter.split(text).entries(), ([place, block]) => (
    <Block key={place} text={block} />
  ))
})

export function Markdown({ text }: { readonly text: string }): ReactNode {
  return (
    <div className="markdown">
      <Blocks text={useDeferredValue(text)} />
    </div>
  )
}
