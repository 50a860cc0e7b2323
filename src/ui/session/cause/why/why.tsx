import type { ReactNode } from 'react'
import type { Cause } from '../../../../cause/search/cause'

export function Why(_: { readonly id: string; readonly cause: Cause }): ReactNode {
  return null
}
