import { stringifyJson } from '../../../lib/json'
import type { Case } from '../../../tools/fields'
import { asText } from '../../../tools/output'
import { readJson, readNumber } from '../format'

/** A mocked result as its editor holds it. */
export interface CaseForm {
  readonly when: string
  readonly exact: boolean
  readonly once: boolean
  readonly result: string
  readonly images: Case['images']
  readonly isError: boolean
  readonly simulated: boolean
  readonly delayMs: string
}

export function toCaseForm({
  when,
  exact = false,
  once = false,
  result = '',
  images,
  isError = false,
  simulated = false,
  delayMs,
}: Partial<Case>): CaseForm {
  return {
    when: stringifyJson(when) ?? '',
    exact,
    once,
    result: asText(result),
    images,
    isError,
    simulated,
    delayMs: String(delayMs ?? ''),
  }
}

export function toCase(form: CaseForm): object {
  const { when, exact, once } = form
  return {
    when: readJson('When', when),
    exact: exact || undefined,
    once: once || undefined,
    ...toMocked(form),
    simulated: form.simulated || undefined,
  }
}

export function toMocked({ result, images, isError, delayMs }: CaseForm): object {
  return { result, images, isError: isError || undefined, delayMs: readNumber(delayMs) }
}
