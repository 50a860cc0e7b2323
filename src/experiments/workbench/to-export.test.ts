import { expect, test } from 'vitest'
import { parseExperiment } from '../../formats/experiment-file'
import { planGrid } from '../grid'
import { toExport } from './to-export'

test('a case that is still blank does not keep an exported file from running', () => {
  const cases = [{ q: 'One' }, { q: '' }, { vars: {}, turns: [''] }]
  const experiment = parseExperiment({ prompt: '{{q}}', cases })

  expect(() => planGrid(experiment)).toThrow('blank')
  expect(planGrid(toExport(experiment)).cells).toHaveLength(1)
})

test('a case that has no fields stays', () => {
  const cases = [{}, { vars: {}, turns: ['One'] }]

  expect(toExport(parseExperiment({ prompt: 'Go', cases })).cases).toEqual(cases)
})
