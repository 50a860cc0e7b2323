import { expect, test } from 'vitest'
import { fillTemplate } from './prompt'

test('a name of several words is filled if it has a value, and is otherwise text', () => {
  const values = new Map([['First Name', 'Ada']])

  expect(fillTemplate('{{ First Name }} {{Last Name}} \\{{First Name}}', values)).toBe(
    'Ada {{Last Name}} {{First Name}}',
  )
})
