import { calculate, numberAfter, read, type Script } from '../script'

const QUARTERS = ['q1', 'q2', 'q3', 'q4']

export const overflow: Script = {
  matches: /four.*ledgers/is,

  *answer({ heard }) {
    const totals: number[] = []

    // A ledger that has been read may by now be pruned, or only a line in a summary.
    for (const quarter of QUARTERS) {
      const label = `${quarter} total`
      totals.push(numberAfter(label, heard.includes(label) ? heard : yield* read(`${quarter}.csv`)))
    }
    return `The four quarters add up to **€${yield* calculate(totals.join(' + '))}**.`
  },
}
