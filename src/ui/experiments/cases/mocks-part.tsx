import { Plus } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Mock } from '../../../formats/mocks'
import type { ToolSchema } from '../../../log/request'
import { asText } from '../../../tools/output'
import { Button } from '../../base/controls/button'
import { Check, EditorField } from '../../base/controls/fields'
import { CallFields, Part, RemoveButton } from './form-parts'

interface MocksProps {
  readonly tools: readonly ToolSchema[]
  readonly value: readonly Mock[]
  readonly onChange: (mocks: Mock[]) => void
}

export function MocksPart({ tools, value: mocks, onChange }: MocksProps): ReactNode {
  const [tool] = tools
  const add = tool && (
    <Button
      look="quiet"
      icon={Plus}
      onClick={() => onChange([...mocks, { tool: tool.name, result: '' }])}
    >
      Mock
    </Button>
  )
  const hint = tool
    ? 'The first that fits a call answers it, and the tool does not run. A blank argument fits any value.'
    : 'The agent has no tools.'

  return (
    <Part title="Mocked results" hint={hint} actions={add}>
      {Array.from(mocks.entries(), ([place, mock]) => {
        const change = (changes: Partial<Mock>): void =>
          onChange(mocks.with(place, { ...mock, ...changes }))

        return (
          <fieldset key={place} className="row box case-mock" aria-label={`Mock ${place + 1}`}>
            <div className="stack grow">
              <CallFields
                tools={tools}
                value={{ name: mock.tool, input: mock.when ?? {} }}
                onChange={({ name, input }) =>
                  change({ tool: name, when: Object.keys(input).length > 0 ? input : undefined })
                }
              />
              <EditorField
                label="Result"
                value={asText(mock.result)}
                onChange={(result) => change({ result })}
              />
              <div className="row wrap options">
                <Check
                  label="It is an error"
                  value={mock.isError ?? false}
                  onChange={(on) => change({ isError: on || undefined })}
                />
                <Check
                  label="No other arguments"
                  value={mock.exact ?? false}
                  onChange={(on) => change({ exact: on || undefined })}
                />
              </div>
            </div>
            <RemoveButton
              what={`mock ${place + 1}`}
              onClick={() => onChange(mocks.toSpliced(place, 1))}
            />
          </fieldset>
        )
      })}
    </Part>
  )
}
