import { type ReactNode, useState } from 'react'
import type { ToolOutput } from '../../../log/events'
import { textOf } from '../../../log/message'
import { defaultsOf, permissionTextOf, type ToolEntry, toolsSchema } from '../../../tools/entries'
import { withCase } from '../../../tools/mock'
import { DEFAULT_MAX_CHARS } from '../../../tools/output'
import type { CodeProblem } from '../../../worker/api'
import { Dialog, DialogFoot } from '../controls/dialog'
import { Check, EditorField, SelectField, TextField } from '../controls/fields'
import { Problem, useProblem } from '../controls/problem'
import { assertLoads, useCodeProblem } from '../controls/use-code-problem'
import { binder, type Fields, useFields } from '../controls/use-fields'
import { useSecretFields } from '../review/secret-fields'
import { enable } from '../stores/grants'
import { closeDialog } from '../stores/screen'
import { toCaseForm } from './case-form'
import { CasesEditor } from './cases-editor'
import type { KindForm } from './kind-form'
import { EDITED_KINDS, editorOf } from './kinds'
import { secretsIn, type ToolForm, toToolEntry, toToolForm } from './tool-form'
import { noteMentions, withTools } from './tool-names'
import type { ToolOwner } from './tool-owner'
import { TryIt } from './try-it'

interface ToolDialogProps {
  readonly owner: ToolOwner
  readonly kind: ToolEntry['kind']
  /** The tool to change. With no entry, the dialog adds a tool. */
  readonly entry?: ToolEntry
}

export function ToolDialog({ owner, kind, entry }: ToolDialogProps): ReactNode {
  const { agent } = owner
  const form = useFields(() => toToolForm(kind, entry))
  const { values, bind, change } = form
  const wasExempt = agent.stall.exempt.includes(entry?.name ?? '')
  const [isExempt, setExempt] = useState(wasExempt)
  const [thrown, setThrown] = useState<CodeProblem & { code: string }>()
  const [problem, guard] = useProblem()
  const secrets = useSecretFields(secretsIn(values))
  const unloadable = useCodeProblem('script', values.code)
  const fault = values.kind === 'script' ? unloadable : undefined
  const KindFields = editorOf(values.kind).Fields

  const save = async (): Promise<void> => {
    const saved = toToolEntry(values)
    const tools = toolsSchema.parse(
      entry ? agent.tools.map((tool) => (tool === entry ? saved : tool)) : [...agent.tools, saved],
    )
    if (saved.kind === 'script') await assertLoads('script', saved.code)

    const renaming = entry && { from: entry.name, to: saved.name }
    const changes = withTools(agent, tools, renaming)
    const others = (changes.stall ?? agent.stall).exempt.filter((name) => name !== saved.name)
    const stall = { ...agent.stall, exempt: isExempt ? [...others, saved.name] : others }

    await secrets.save()
    await enable(permissionTextOf(saved))
    await owner.change(isExempt === wasExempt ? changes : { ...changes, stall })
    if (renaming && renaming.from !== renaming.to) {
      owner.followRenaming(renaming)
      noteMentions(agent, renaming)
    }
    closeDialog()
  }

  const markLine = ({ isError, content }: ToolOutput): void => {
    const message = textOf(content)
    const line = isError ? /\(line (\d+)\)$/.exec(message)?.[1] : undefined
    setThrown(line ? { message, line: Number(line), code: values.code } : undefined)
  }

  const saveAsMock = (input: unknown, output: ToolOutput): void => {
    const { cases = [] } = toToolEntry({ ...values, name: values.name || 'tool' })
    change({ cases: withCase(cases, input, output).map(toCaseForm) })
  }

  return (
    <Dialog
      title={entry ? `Tool ${entry.name}` : 'Add tool'}
      description="The model reads its name, description and parameters."
      size="wide"
      isDirty={form.isDirty}
    >
      <div className="columns">
        <div className="stack">
          {kind === 'builtin' ? <p>{values.description}</p> : <Definition form={form} />}
          {KindFields && (
            <KindFields
              bind={binder<KindForm>(values, change)}
              fault={fault ?? (thrown?.code === values.code ? thrown : undefined)}
            />
          )}
          {secrets.fields}
          <Options form={form}>
            <Check
              label="May repeat"
              hint="Exempt from the stall guard"
              value={isExempt}
              onChange={setExempt}
            />
          </Options>
          <CasesEditor {...bind('cases')} />
        </div>
        <TryIt
          parameters={values.parameters}
          read={() => toToolEntry({ ...values, name: values.name || 'tool' })}
          files={owner.files}
          secrets={secrets.typed}
          onOutput={markLine}
          onSave={(input, output) => guard(() => saveAsMock(input, output))}
        />
      </div>
      <DialogFoot action="Save" onAction={() => guard(save)}>
        {problem || (fault && <Problem>{fault.message}</Problem>)}
      </DialogFoot>
    </Dialog>
  )
}

interface PartProps {
  readonly form: Fields<ToolForm>
  readonly children?: ReactNode
}

function Definition({ form: { values, bind, change } }: PartProps): ReactNode {
  return (
    <>
      <div className="row fields">
        <TextField label="Name" placeholder="search" {...bind('name')} />
        <SelectField<ToolForm['kind']>
          label="Kind"
          options={EDITED_KINDS}
          nameOf={(kind) => editorOf(kind).label}
          {...bind('kind')}
        />
      </div>
      <EditorField
        label="Description"
        placeholder="What it does, and when to use it"
        {...bind('description')}
      />
      <EditorField label="Parameters" language="json" {...bind('parameters')} />
      <Check
        label="Strict"
        hint="The provider holds the model's arguments to the schema"
        value={values.strict === true}
        onChange={(on) => change({ strict: on || undefined })}
      />
    </>
  )
}

function Options({ form: { values, bind }, children }: PartProps): ReactNode {
  const defaults = defaultsOf(values)

  return (
    <>
      <div className="row wrap options">
        <Check
          label="Ask first"
          hint="You approve each call"
          {...bind('ask')}
          value={values.ask ?? defaults.ask}
        />
        <Check
          label="Parallel-safe"
          hint="May run beside other calls"
          {...bind('parallel')}
          value={values.parallel ?? defaults.parallel}
        />
        {children}
      </div>
      <div className="row wrap options">
        <TextField
          type="number"
          label="Timeout, in ms"
          placeholder={String(defaults.timeoutMs)}
          {...bind('timeoutMs')}
        />
        <TextField
          type="number"
          label="Cut the result at"
          placeholder={String(DEFAULT_MAX_CHARS)}
          {...bind('maxChars')}
        />
      </div>
    </>
  )
}
