import './base/stores/thread'

const NEEDS_HTTPS =
  'Stepwell needs HTTPS or localhost, since over plain HTTP a browser withholds the locks and the cryptography that it uses. Serve it over HTTPS, or forward its port and open it at localhost.'

// Zod would try `eval`, which the page's policy forbids. This must come before any schema is made.
Object.assign(globalThis, { __zod_globalConfig: { jitless: true } })

if (isSecureContext) {
  // The worker then loads while the page does, rather than after it.
  import('./start').catch((error: unknown) => {
    document.body.textContent = `Stepwell could not start. It needs this site's storage to be allowed. (${error})`
  })
} else {
  document.body.textContent = NEEDS_HTTPS
}
