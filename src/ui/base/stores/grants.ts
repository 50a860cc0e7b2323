import * as z from 'zod'
import { create } from 'zustand'
import { fingerprint, type Grants, type SecretPlace, secretKey } from '../../../formats/grants'
import { tryJson } from '../../../lib/json'
import { worker } from './worker'

const SECRETS = 'stepwell.keys'
const ENABLED = 'stepwell.enabled'
const MAX_ENABLED = 20_000

const secretsSchema = z.record(z.string(), z.string()).catch({})
const enabledSchema = z.array(z.string()).catch([])

export const useGrants = create<Grants>(storedGrants)

function secretsIn(storage: Storage): Record<string, string> {
  return secretsSchema.parse(tryJson(storage.getItem(SECRETS) ?? ''))
}

function storedGrants(): Grants {
  return {
    secrets: new Map(Object.entries({ ...secretsIn(localStorage), ...secretsIn(sessionStorage) })),
    enabled: new Set(enabledSchema.parse(tryJson(localStorage.getItem(ENABLED) ?? ''))),
  }
}

/** Brings the page and the worker up to date with what is stored. */
export function shareGrants(): Promise<void> {
  useGrants.setState(storedGrants())
  return worker.grant(useGrants.getState())
}

export function hasSecret(origin: string, name?: string): boolean {
  return useGrants.getState().secrets.has(secretKey(origin, name))
}

export function secretOf({ origin, name }: SecretPlace): string | undefined {
  return useGrants.getState().secrets.get(secretKey(origin, name))
}

/** Whether a secret will still be there after the tab has closed. */
export function isRemembered({ origin, name }: SecretPlace): boolean {
  const key = secretKey(origin, name)
  return key in secretsIn(localStorage) && !(key in secretsIn(sessionStorage))
}

/** With no name, the secret is the origin's API key. With no value, the secret is forgotten. */
export function setSecret(
  { origin, name }: SecretPlace,
  value: string | undefined,
  remember = false,
): Promise<void> {
  const home = remember ? localStorage : sessionStorage

  for (const storage of [localStorage, sessionStorage]) {
    const secrets = {
      ...secretsIn(storage),
      [secretKey(origin, name)]: storage === home ? value : undefined,
    }
    storage.setItem(SECRETS, JSON.stringify(secrets))
  }
  return shareGrants()
}

export function isEnabled(text: string): boolean {
  return useGrants.getState().enabled.has(fingerprint(text))
}

/** Allows code or addresses that the user has written, or has been shown. */
export function enable(...texts: (string | undefined)[]): Promise<void> {
  const added = texts.filter((text) => text !== undefined).map(fingerprint)
  const all = [...new Set([...storedGrants().enabled, ...added])]

  localStorage.setItem(ENABLED, JSON.stringify(all.slice(-MAX_ENABLED)))
  return shareGrants()
}
