import './stores/thread'

// The worker then loads while the page does, rather than after it.
import('./start')
