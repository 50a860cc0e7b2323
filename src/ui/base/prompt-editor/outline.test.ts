import { expect, test } from 'vitest'
import { outlineOf } from './outline'

const drawn = (...lines) =>
  outlineOf(lines.join('\n')).map(
    ({ title, line, depth }) => `${line}${'>'.repeat(depth)} ${title}`,
  )

test('headings and tags nest in each other', () => {
  expect(
    drawn('# Role', '<rules>', '# Tone', '### Length', '</rules>', '## Tools\r', '# End'),
  ).toEqual(['1 Role', '2> <rules>', '3>> Tone', '4>>> Length', '6> Tools', '7 End'])
})

test('code, a hashtag and a tag that is never closed are no sections', () => {
  expect(
    drawn('```sh', '# a comment', '```', '#one', '<name> goes here', '<a id="1">x</a>', '# B'),
  ).toEqual(['6 <a id="1">', '7 B'])
})
