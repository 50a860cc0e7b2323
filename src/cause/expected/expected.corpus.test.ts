import { readdirSync, readFileSync, statSync } from 'node:fs'
import { expect, test } from 'vitest'
import { planGrid } from '../../experiments/grid'
import { experimentFromStep, takeStep, takeTurn } from '../../experiments/workbench/from-step'
import { turnAround } from '../../experiments/workbench/turn-around'
import { testEnvironment } from '../../testing/environment'
import { read } from '../../testing/importing'
import { isMarkable } from '../../trace/steps'
import { Trace } from '../../trace/trace'
import { experimentForEdit } from '../edit-test'
import { investigationOf } from '../investigation'
import { assertionsFor } from './assertions'
import { firstExpectation } from './expectation'
import { gradeForFree } from './free-grade'
import { markingOf } from './marking'

const corpus = process.env.STEPWELL_CORPUS
const NO_LOG = /licences\/|\.schema\.json$|\.md$/
const PLACES_AT_EACH_END = 3

const names = (corpus ? readdirSync(`${corpus}/logs`, { recursive: true }) : []).filter(
  (name) => !NO_LOG.test(name) && statSync(`${corpus}/logs/${name}`).isFile(),
)

function placesIn(trace) {
  const spans = trace.spans.filter(isMarkable)
  const ends = new Set([...spans.slice(0, PLACES_AT_EACH_END), ...spans.slice(-PLACES_AT_EACH_END)])

  return [...ends].map(({ step, start }) => ({ step, callId: start.data.callId }))
}

test.skipIf(!corpus)('the corpus has logs', () => {
  expect(names.length).toBeGreaterThan(0)
})

test.each(names)(
  'in %s, a marked run fails its first assertion and can be run again',
  async (name) => {
    for (const file of read(readFileSync(`${corpus}/logs/${name}`)).sessions.slice(0, 3)) {
      const trace = new Trace(file.log)

      for (const place of placesIn(trace)) {
        const marking = markingOf(trace, place)
        const assert = assertionsFor(firstExpectation(marking), marking)
        const said = JSON.stringify([place, assert])
        const grade = await gradeForFree(investigationOf(file, place, assert), testEnvironment())

        expect.soft(grade, said).not.toBe('passes')
        planGrid(experimentForEdit(file, { place, assert }, false))

        const asCase = () =>
          planGrid(experimentFromStep(takeTurn(file.log, place.step, assert), 'A'))
        const [first] = turnAround(trace, place.step).steps
        if (takeStep(file.log, first.step).message === '') expect(asCase).toThrow('no message')
        else asCase()
      }
    }
  },
  120_000,
)
