export function startThread(): Worker {
  return new Worker(new URL('../../worker/main.ts', import.meta.url), { type: 'module' })
}

export const firstThread = startThread()
