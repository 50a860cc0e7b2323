import type { ReactNode } from 'react'
import type { Cause, Failures, StepFailures } from '../../../cause/search/cause'
import { useSize } from '../../base/controls/use-size'

const HEIGHT = 112
const MARGIN = { left: 38, right: 12, top: 11, bottom: 28 }
const RADIUS = { least: 2.5, most: 8 }
/** Labels of steps that are closer than this would overlap. */
const LABEL_PX = 26

const rateOf = ({ fails, runs }: Failures): number => (runs > 0 ? fails / runs : 0)

function describePoint({ step, fails, runs }: StepFailures): string {
  return `From step ${step}, ${fails} of ${runs} fail`
}

/** The corners of the fitted line, as steps and rates. It jumps between the decisive step and the next. */
function fittedLine(cause: Cause, last: number): (readonly [step: number, rate: number])[] {
  if (cause.verdict === 'always') return [1, last].map((step) => [step, rateOf(cause.all)])
  if (cause.verdict !== 'step') return []

  const jump = cause.step + 0.5
  const before = rateOf(cause.before)
  // Nothing is rerun after the last step, since the run has failed by then.
  const after = cause.after.runs > 0 ? rateOf(cause.after) : 1

  return [
    [1, before],
    [jump, before],
    [jump, after],
    [last, after],
  ]
}

interface PlotProps {
  readonly cause: Cause
  /** While it is true, only the points are drawn. */
  readonly isSearching: boolean
}

/** How often reruns fail, by the step from which the model went on. */
export function Plot({ cause, isSearching }: PlotProps): ReactNode {
  const [{ width }, ref] = useSize()
  const points = cause.byStep.filter(({ runs }) => runs > 0)
  const decisive = cause.verdict === 'step' && !isSearching ? cause.step : undefined
  const range = cause.verdict === 'unsure' ? cause.range : undefined
  const last = Math.max(2, cause.lastStep ?? 1, (decisive ?? 0) + 1, points.at(-1)?.step ?? 1)

  const right = width - MARGIN.right
  const bottom = HEIGHT - MARGIN.bottom
  const left = MARGIN.left + RADIUS.most
  const x = (step: number): number =>
    left + ((Math.min(Math.max(step, 1), last) - 1) / (last - 1)) * (right - left)
  const y = (rate: number): number => bottom - rate * (bottom - MARGIN.top)

  const line = isSearching ? [] : fittedLine(cause, last)
  const wanted = [decisive ?? [], range ?? [], 1, last, last <= 12 ? stepsUpTo(last) : []].flat()

  return (
    <figure className="cause-plot" ref={ref}>
      <svg
        role="img"
        aria-label={`Failure rate along the run. ${points.map(describePoint).join('. ')}`}
        width={width}
        height={HEIGHT}
      >
        {range && (
          <rect
            className="range"
            x={x(range[0] - 0.5)}
            y={y(1)}
            width={Math.max(2, x(range[1] + 0.5) - x(range[0] - 0.5))}
            height={y(0) - y(1)}
          />
        )}
        {[0, 0.5, 1].map((rate) => (
          <g key={rate}>
            <line x1={MARGIN.left} x2={right} y1={y(rate)} y2={y(rate)} />
            <text x={MARGIN.left - 5} y={y(rate) + 4} textAnchor="end">
              {rate * 100}%
            </text>
          </g>
        ))}
        {apart(wanted, x).map((step) => (
          <text
            key={step}
            x={x(step)}
            y={HEIGHT - 7}
            textAnchor="middle"
            data-decisive={step === decisive}
          >
            {step}
          </text>
        ))}
        <polyline points={line.map(([step, rate]) => `${x(step)},${y(rate)}`).join(' ')} />
        {points
          .toSorted((a, b) => b.runs - a.runs)
          .map((point) => (
            <circle
              key={point.step}
              cx={x(point.step)}
              cy={y(rateOf(point))}
              r={Math.min(RADIUS.most, RADIUS.least + Math.sqrt(point.runs))}
            >
              <title>{describePoint(point)}</title>
            </circle>
          ))}
      </svg>
      <figcaption className="muted">
        Reruns that fail, by the step that they go on from. A larger point has more reruns.
      </figcaption>
    </figure>
  )
}

function stepsUpTo(last: number): number[] {
  return Array.from({ length: last }, (_, index) => index + 1)
}

/** Leaves out each step whose label would touch that of one before it in the list. */
function apart(steps: readonly number[], x: (step: number) => number): number[] {
  const kept: number[] = []

  for (const step of steps)
    if (kept.every((other) => Math.abs(x(other) - x(step)) >= LABEL_PX)) kept.push(step)
  return kept
}
