/** The phrases of the JSON Schema validator, and plain words for them. */
const PHRASES: [RegExp, string][] = [
  [/ at #: /, '. '],
  [/ at #\/(\S*): /, '. $1: '],
  [/Instance does not have required property (".*")\./, 'The required property $1 is missing.'],
  [/Instance type "\w+" is invalid\. Expected/, 'Expected the type'],
  [/Instance does not match any of \[(.*)\]/, 'Expected one of $1'],
  [/False boolean schema/, 'There is no such argument'],
  [/\b(Instance|String) (?=[a-z])/, 'The value '],
]

/** What a model would be told of wrong arguments, for a user who typed them. */
export function forUser(problem: string): string {
  return PHRASES.reduce((text, [phrase, plain]) => text.replace(phrase, plain), problem)
}
