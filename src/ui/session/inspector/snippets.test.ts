import { execFile } from 'node:child_process'
import { promisify } from 'node:util'
import { expect, onTestFinished, test } from 'vitest'
import { say, serve } from '../../../testing/server'
import { asCurl, asSdkCode } from './snippets'

const content = 'It\'s $(echo no) `no` "yes" \\ \n 看'
const body = JSON.stringify({ model: 'm', messages: [{ role: 'user', content }], stream: true })

test.each([
  ['curl', asCurl, ['sh', '-c']],
  ['openai code', asSdkCode, ['node', '--input-type=module', '-e']],
])(
  'a request copied as %s sends the same body when it is run',
  async (_, write, [program, ...flags]) => {
    const { baseUrl, requests, close } = await serve((response) => say(response, 'Hi'))
    onTestFinished(close)

    await promisify(execFile)(program, [...flags, write(body, { api: 'openai-chat', baseUrl })], {
      env: { ...process.env, API_KEY: 'k' },
    })
    expect(requests).toMatchObject([{ body, headers: { authorization: 'Bearer k' } }])
  },
)
