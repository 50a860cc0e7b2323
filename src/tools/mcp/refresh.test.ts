import { expect, test } from 'vitest'
import { listingOf } from './entry'
import { withServerTools } from './refresh'

const url = 'https://example.com/mcp'
const mock = { kind: 'mock', name: 'b' }
const OWN_PARAMETERS = { type: 'object', description: 'Mine' }

function listed(name, description = 'Old', parameters = { type: 'object' }) {
  const tool = { kind: 'mcp', name, url, description, parameters }
  return { ...tool, listed: listingOf(tool) }
}

test('connecting again changes nothing: not edits, copies or the order', () => {
  const tools = [
    { ...listed('a'), description: 'Mine', parameters: OWN_PARAMETERS, ask: false },
    mock,
    { ...listed('a'), name: 'a_2', tool: 'a', description: '' },
  ]

  expect(withServerTools(tools, url, [listed('a')])).toEqual(tools)
})

test("the server's new description replaces only its own, and its new parameters replace any", () => {
  const parameters = { type: 'object', required: ['q'] }
  const tools = [listed('a'), { ...listed('b'), description: 'Mine', parameters: OWN_PARAMETERS }]
  const offered = [listed('a', 'New', parameters), listed('b', 'New', parameters)]

  expect(withServerTools(tools, url, offered)).toEqual([
    offered[0],
    { ...offered[1], description: 'Mine' },
  ])
})

test('a tool with no record of what was listed keeps its description', () => {
  const tool = { ...listed('a', 'Mine'), url: `${url}/`, listed: undefined }

  expect(withServerTools([tool], url, [listed('a')])).toEqual([
    { ...listed('a'), description: 'Mine' },
  ])
})

test('a tool that is not chosen goes, and a new one takes a free name', () => {
  expect(withServerTools([listed('a'), mock], url, [listed('b')])).toEqual([
    mock,
    { ...listed('b'), name: 'b_2', tool: 'b' },
  ])
})
