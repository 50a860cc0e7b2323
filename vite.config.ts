import { createHash } from 'node:crypto'
import { readdirSync, readFileSync } from 'node:fs'
import react from '@vitejs/plugin-react'
import { defineConfig, type Plugin, transformWithOxc } from 'vite'

/** The browser keeps sessions by origin, so every way of serving the app uses this one. */
const address = { host: 'localhost', port: 4747, strictPort: true }

/** Requests may go to any provider. Nothing else may be loaded from outside. */
const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self' 'unsafe-inline'",
  "img-src 'self' data:",
  "font-src 'self' data:",
  'connect-src *',
  "base-uri 'none'",
  "form-action 'none'",
].join('; ')

const contentSecurityPolicy: Plugin = {
  name: 'content-security-policy',
  apply: 'build',
  transformIndexHtml: () => [
    { tag: 'meta', attrs: { 'http-equiv': 'Content-Security-Policy', content: POLICY } },
  ],
}

/** Emits the service worker beside the page, with the list of files that it keeps. */
const offline: Plugin = {
  name: 'offline',
  apply: 'build',
  enforce: 'post',

  async generateBundle(_, bundle) {
    const examples = readdirSync('public', { recursive: true, encoding: 'utf8' }).filter((path) =>
      path.includes('.'),
    )
    const files = [...Object.keys(bundle).filter((name) => name !== 'index.html'), ...examples].map(
      (path) => path.replaceAll('\\', '/'),
    )
    const build = JSON.stringify({
      id: createHash('sha256').update(files.join()).digest('hex'),
      files,
    })
    const { code } = await transformWithOxc(
      readFileSync('src/worker/offline.ts', 'utf8'),
      'offline.ts',
    )

    this.emitFile({
      type: 'asset',
      fileName: 'offline.js',
      source: `const BUILD = ${build}\n${code.replace(/^export \{\};?$/m, '')}`,
    })
  },
}

export default defineConfig(({ isSsrBuild }) =>
  isSsrBuild
    ? {
        // One bundle starts several times faster than the hundreds of modules behind it.
        ssr: { noExternal: ['openai', 'zod'] },
        build: {
          outDir: 'dist/cli',
          copyPublicDir: false,
          rolldownOptions: {
            input: ['src/cli/main.ts', 'src/cli/engine.ts'],
            output: { chunkFileNames: '[name].js' },
          },
        },
      }
    : {
        base: './',
        plugins: [react(), contentSecurityPolicy, offline],
        server: address,
        preview: address,
        worker: { format: 'es' },
        build: {
          outDir: 'dist/app',
          chunkSizeWarningLimit: 1500,
          rolldownOptions: { checks: { moduleLevelDirective: false } },
        },
      },
)
