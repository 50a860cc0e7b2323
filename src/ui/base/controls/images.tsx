import type { ReactNode } from 'react'
import { type Content, dataUrl, IMAGE_TYPES, imagesOf } from '../../../log/message'

export function Images({ content }: { readonly content: Content }): ReactNode {
  const images = imagesOf(content).filter(({ mediaType }) => IMAGE_TYPES.includes(mediaType))
  if (images.length === 0) return null

  return (
    <span className="images row wrap">
      {Array.from(images.entries(), ([place, image]) => (
        <img key={place} src={dataUrl(image)} alt={`Attachment ${place + 1}`} />
      ))}
    </span>
  )
}
