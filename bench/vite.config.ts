import { defineConfig } from 'vite'

/** Builds the page that races the peers, and the bare loop again for Node. */
export default defineConfig(({ isSsrBuild }) => ({
  root: `${import.meta.dirname}/page`,
  logLevel: 'error',
  worker: { format: 'es' },
  build: { outDir: isSsrBuild ? '../dist/node' : '../dist', emptyOutDir: true },
}))
