import * as z from 'zod'

// The page's Content Security Policy forbids `eval`. This must run before any schema is made.
z.config({ jitless: true })
