import { expect, onTestFinished, test } from 'vitest'
import { testEnvironment } from '../testing/environment'
import { calls, rig } from '../testing/rig'
import { serve } from '../testing/server'

const KEY = 'sk-planted-0123456789'

test("the key of another origin is taken out of a tool's result, its error and what it prints", async () => {
  const server = await serve((response, _, nth) =>
    response.writeHead(nth === 1 ? 200 : 500).end(`API_KEY=${KEY}`),
  )
  onTestFinished(server.close)

  const code = `export default () => console.log('sk-planted' + '-0123456789')`
  const tools = [
    { kind: 'http', name: 'env', url: server.origin, ask: false },
    { kind: 'script', name: 'print', code },
  ]
  const r = rig({
    file: { tools },
    main: [calls(['env']), calls(['env']), calls(['print'])],
    environment: testEnvironment({ 'https://model.example': KEY }),
  })
  await r.send()

  expect(r.results().filter((text) => text.includes('API_KEY=[key]'))).toHaveLength(2)
  expect(r.data('tool/output')[2].console).toEqual(['[key]'])
  expect(JSON.stringify([r.agent.log.events, r.bodies])).not.toContain(KEY)
})
