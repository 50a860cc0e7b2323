import './stores/thread'

// The worker then loads while the page does, rather than after it.
import('./start').catch((error: unknown) => {
  document.body.textContent = `Stepwell could not start. It needs this site's storage to be allowed. (${error})`
})
