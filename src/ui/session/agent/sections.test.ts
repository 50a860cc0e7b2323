import { expect, test } from 'vitest'
import { parseAgent } from '../../../formats/agent-file'
import { SECTIONS, standingOf } from './sections'

test.each([
  [{}, {}],
  [{ strategy: 'plan' }, { Planning: 'on' }],
  [{ strategy: 'plan', plan: { maxNodes: 3 } }, { Planning: 'on, changed' }],
  [{ stall: { enabled: false, repeats: 9 } }, { 'Stall guard': 'off' }],
  [
    { retry: { maxRetries: 0 }, limits: { maxCost: 1 } },
    { Retries: 'changed', Limits: 'changed' },
  ],
])('a section says how it differs from the usual: %j', (file, expected) => {
  const standings = SECTIONS.map((section) => [
    section.title,
    standingOf(section, parseAgent(file)),
  ])
  expect(Object.fromEntries(standings.filter(([, standing]) => standing))).toEqual(expected)
})
