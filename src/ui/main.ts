import './base/stores/thread'

// Zod would try `eval`, which the page's policy forbids. This must come before any schema is made.
Object.assign(globalThis, { __zod_globalConfig: { jitless: true } })

// The worker then loads while the page does, rather than after it.
import('./start').catch((error: unknown) => {
  document.body.textContent = `Stepwell could not start. It needs this site's storage to be allowed. (${error})`
})
