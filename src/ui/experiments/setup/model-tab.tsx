import type { ReactNode } from 'react'
import {
  withModel,
  withModelForAll,
  withParameters,
} from '../../../experiments/workbench/column-model'
import { withOwn } from '../../../experiments/workbench/column-settings'
import { modelChangeSchema } from '../../../formats/experiment-file'
import { fieldsOf, isRecord } from '../../../lib/json'
import { valueAt, withValueAt } from '../../../lib/json-path'
import type { Model } from '../../../log/request'
import { describeModel } from '../../../providers/apis'
import { numberParametersOf, type ParameterPath } from '../../../providers/parameters'
import { EffortRow } from '../../base/connections/effort-row'
import { ModelRow, useModelItems } from '../../base/connections/model-menu'
import { LiveJson, LiveNumber, LiveText } from '../live-field'
import { FormPane } from './form-pane'
import type { AgentTabProps } from './prompt-tab'
import { ColumnLine } from './scope-line'
import type { Edited } from './use-edited'

const SCOPE = 'An edit changes only this column.'

function parametersIn(typed: unknown): Model['params'] {
  if (typed !== undefined && !isRecord(typed))
    throw new Error('Write an object, such as {"seed": 1}.')
  return typed ?? {}
}

export function ModelTab({ edited, agent: { model } }: AgentTabProps): ReactNode {
  const items = useModelItems(model, async (chosen) =>
    edited.edit((column) => withModel(column, chosen)),
  )

  const setParameters = (params: Model['params']): void =>
    edited.edit((column) => withParameters(column, model, params))
  const setParameter = (path: ParameterPath, value: unknown): void =>
    setParameters(fieldsOf(withValueAt(model.params, path, value)))

  const forAll = {
    label: 'Use this model in every column',
    hint: 'With its parameters',
    run: () =>
      edited.edit(({ experiment, place }) => ({
        place,
        experiment: withModelForAll(experiment, model),
      })),
  }

  return (
    <>
      <ColumnLine edited={edited} actions={[forAll]}>
        {SCOPE}
      </ColumnLine>
      <FormPane key={edited.place} edited={edited}>
        <ModelRow label="Model" chosen={describeModel(model)} items={items} />
        <div className="stack options numbers">
          {numberParametersOf(model).map(({ label, path, schema }) => (
            <LiveNumber
              key={label}
              label={label}
              placeholder="Default"
              value={schema.safeParse(valueAt(model.params, path)).data}
              onChange={(number) => setParameter(path, schema.optional().parse(number))}
            />
          ))}
        </div>
        <EffortRow model={model} onChange={setParameter} />
        <LiveJson
          label="Parameters"
          hint='All that is added to the body, such as {"seed": 1}. One that is null is not sent.'
          value={model.params}
          onChange={(typed) => setParameters(parametersIn(typed))}
        />
      </FormPane>
    </>
  )
}

/** A command keeps its own provider, so only the name and the parameters in its requests can change. */
export function CommandModelTab({ edited }: { readonly edited: Edited }): ReactNode {
  const own = edited.variant.agent?.model
  const { id = '', params } = modelChangeSchema.safeParse(own).data ?? {}
  const shared = modelChangeSchema.safeParse(edited.experiment.agent.model).data

  const set = (field: string, value: unknown): void =>
    edited.edit((column) => withOwn(column, 'model', withValueAt(own, [field], value)))

  return (
    <>
      <ColumnLine edited={edited}>{SCOPE}</ColumnLine>
      <FormPane key={edited.place} edited={edited}>
        <LiveText
          label="Model name"
          hint="Another model of the command's own provider."
          placeholder={shared?.id ?? 'As the command sends it'}
          value={id}
          onChange={(name) => set('id', name.trim() || undefined)}
        />
        <LiveJson
          label="Parameters"
          hint='Set in every request, such as {"seed": 1}. One that is null is taken out.'
          value={params}
          onChange={(typed) => set('params', typed === undefined ? typed : parametersIn(typed))}
        />
      </FormPane>
    </>
  )
}
