import { expect, test } from 'vitest'
import { buildHttpRequest } from '../tools/http/request'
import { withSecretSlots } from './body-secrets'

const KEY = 'tvly-0123456789abcdefghij'
const FORM = { 'content-type': 'application/x-www-form-urlencoded' }
const http = (body, headers) => ({
  kind: 'http',
  name: 't',
  method: 'POST',
  url: 'https://example.com/a',
  body,
  headers,
})

test.each([
  [{ api_key: KEY, q: '{{q}}' }],
  [{ auth: [{ clientSecret: KEY }] }],
  [{ token: KEY }],
  [`{"apiKey": "${KEY}", "q": {{q}}}`],
  [`q={{q}}&password=${KEY}%26`, FORM],
  [`<q>{{q}}</q><a:Password>${KEY}</a:Password>`, { 'content-type': 'text/xml' }],
])('the credential in %j becomes a secret, and the same request is sent', (body, headers) => {
  const kept = []
  const { variants } = withSecretSlots({ variants: [{ tools: [http(body, headers)] }] }, (secret) =>
    String(kept.push(secret) - 1),
  )
  const sent = (tool) => buildHttpRequest(tool, { q: 1 }, { named: (n) => kept[n].value }).init.body

  expect(JSON.stringify(variants)).not.toContain(KEY)
  expect(kept).toMatchObject([{ tool: 't', origin: 'https://example.com' }])
  expect(sent(variants[0].tools[0])).toBe(sent(http(body, headers)))
})

test('plain data and slots are left alone', () => {
  const body = {
    key: 'colour',
    token: 'ETH',
    page_token: KEY,
    max_tokens: 5,
    password: '',
    api_key: '{{secret.KEY}}',
  }
  const given = { tools: [http(body), { kind: 'mock', result: { password: 'made-up' } }] }

  expect(withSecretSlots(given, expect.unreachable)).toBe(given)
})

test.each([
  { key: 'reports/2024/first-quarter' },
  { key: 'uploads/9f86d081884c7d65.png' },
  { key: 'user-profile-settings-v2' },
  { token: '0xA0b86991c6218b36c1d19D4a2e9Eb0cE3606eB48' },
  { is_secret: 'false' },
  { authorization: 'none' },
  'reset_password=1&user={{user}}',
])('%j holds no credential', (body) => {
  const tool = http(body)
  expect(withSecretSlots(tool, expect.unreachable)).toBe(tool)
})

test.each(['53e9a788-80ef-47ca-8f31-74dd6420cb6f', `0x${'4c0883a6'.repeat(8)}`])(
  'the key %s is a credential',
  (key) => {
    expect(withSecretSlots(http({ key }), () => 'KEY').body).toEqual({ key: '{{secret.KEY}}' })
  },
)
