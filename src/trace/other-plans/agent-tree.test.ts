import { expect, test } from 'vitest'
import { subAgentOf, traceOfCalls } from '../../testing/calling'
import { agentTree } from './agent-tree'

const READ = { name: 'read' }
const handOff = (from, to) => ({ kind: 'hand-off', from, to })
const starts = (id, more) => ({ name: 'Agent', id, ms: 10_000, ...more })

const treeOf = (trace, subAgents = [], at = Infinity) =>
  agentTree({ id: 'root', trace, subAgents, at })

const linesOf = (nodes, indent = '') =>
  nodes.flatMap(({ name, state, steps, children }) => [
    `${indent}${name}: ${state} [${steps.map(({ step }) => step)}]`,
    ...linesOf(children, `${indent}  `),
  ])

test('hand-offs divide the steps among the agents that had come by the cursor', () => {
  const trace = traceOfCalls([READ, READ, handOff('triage', 'billing'), READ])

  expect(linesOf(treeOf(trace))).toEqual(['triage: handed off [1,2]', 'billing: done [3,4]'])
  expect(linesOf(treeOf(trace, [], trace.steps[1].seq))).toEqual(['triage: running [1]'])
})

test('an agent takes its name from either of its hand-offs, or else gets a plain one', () => {
  const trace = traceOfCalls([READ, handOff(), READ, handOff('billing'), READ])
  expect(treeOf(trace).map(({ name }) => name)).toEqual(['First agent', 'billing', 'Another agent'])
})

test('a sub-agent stands under the agent that started it, by its call or else by the clock', () => {
  const trace = traceOfCalls([starts('a'), handOff('triage', 'billing'), starts('b')])
  const outer = subAgentOf('audit', 'b', [starts('c')])
  const subAgents = [
    subAgentOf('look up', 'a', [READ, handOff('finder', 'checker')]),
    { ...outer, subAgents: [subAgentOf('count', 'c', [])] },
    subAgentOf('late', undefined, [], 1_015_000),
  ]

  expect(linesOf(treeOf(trace, subAgents))).toEqual([
    'triage: handed off [1]',
    '  look up: done [1,2]',
    '    finder: handed off [1]',
    '    checker: done [2]',
    'billing: done [2,3]',
    '  audit: done [1,2]',
    '    count: done [1]',
    '  late: done [1]',
  ])
})

test('a sub-agent is absent before its call, runs during it, and has its answer after it', () => {
  const trace = traceOfCalls([starts('a')])
  const subAgents = [subAgentOf('look up', 'a', [READ], 1_002_000)]
  const [call] = trace.steps[0].request.calls
  const childrenAt = (at) => treeOf(trace, subAgents, at)[0].children

  expect(childrenAt(call.seq)).toEqual([])
  expect(childrenAt(call.seq + 1)).toMatchObject([{ state: 'running', answer: '' }])
  expect(childrenAt(call.end.seq + 1)).toMatchObject([{ state: 'done', answer: 'Done.' }])
})

test('a sub-agent whose call failed has failed', () => {
  const trace = traceOfCalls([starts('a', { isError: true })])
  expect(treeOf(trace, [subAgentOf('look up', 'a', [])])[0].children[0].state).toBe('failed')
})
