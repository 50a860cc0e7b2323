import { base64 } from '@scure/base'
import { X } from 'lucide-react'
import type { ReactNode } from 'react'
import { create } from 'zustand'
import { IMAGE_TYPES, type Image, MAX_IMAGE_BYTES, MAX_IMAGES } from '../../../log/message'
import { IconButton } from '../../base/controls/button'
import { Images } from '../../base/controls/images'
import { useSession } from '../../base/stores/session'

const NONE: readonly Image[] = []

/** Images that wait in the composer, by session. They are too big to keep with the drafts. */
const useAttached = create<Record<string, readonly Image[]>>(() => ({}))

export function useAttachments(): readonly Image[] {
  const id = useSession((store) => store.id)
  return useAttached((attached) => attached[id] ?? NONE)
}

export function setAttachments(id: string, images: readonly Image[]): void {
  useAttached.setState({ [id]: images })
}

export async function attach(file: File): Promise<void> {
  const { id } = useSession.getState()
  if (!IMAGE_TYPES.includes(file.type))
    throw new Error(`${file.name} is not a PNG, JPEG, GIF or WebP image.`)
  if (file.size > MAX_IMAGE_BYTES)
    throw new Error(`${file.name} is over the limit of ${MAX_IMAGE_BYTES / 1e6} MB.`)

  const data = base64.encode(new Uint8Array(await file.arrayBuffer()))
  const attached = useAttached.getState()[id] ?? NONE
  if (attached.length >= MAX_IMAGES)
    throw new Error(`A message can have ${MAX_IMAGES} images, and no more.`)

  setAttachments(id, [...attached, { type: 'image', mediaType: file.type, data }])
}

export function Attachments(): ReactNode {
  const id = useSession((store) => store.id)
  const images = useAttachments()
  if (images.length === 0) return null

  return (
    <ul className="row wrap attachments" aria-label="Attached images">
      {Array.from(images.entries(), ([place, image]) => (
        <li key={place} className="row">
          <Images content={[image]} />
          <IconButton
            icon={X}
            label={`Remove image ${place + 1}`}
            onClick={() => setAttachments(id, images.toSpliced(place, 1))}
          />
        </li>
      ))}
    </ul>
  )
}
