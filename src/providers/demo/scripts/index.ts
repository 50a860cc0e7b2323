import type { Script } from '../script'
import { convert } from './convert'
import { goal } from './goal'
import { overflow } from './overflow'
import { refund } from './refund'
import { replan } from './replan'
import { stuck } from './stuck'
import { trip } from './trip'
import { rateLimit, weather } from './weather'

/** One for each example in `public/examples`. */
export const scripts: readonly Script[] = [
  trip,
  weather,
  replan,
  stuck,
  overflow,
  rateLimit,
  goal,
  convert,
  refund,
]
