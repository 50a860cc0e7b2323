import { expect, test } from './app'

const FILES = {
  'support.md': 'You serve a tent shop.\r\n',
  'cases.csv': 'question\nWhere is A-7?\nIs it dry?\n',
  'run.yaml':
    'agent: { system: "file://prompts/support.md" }\nprompt: "{{question}}"\ncases: cases.csv',
}

async function choose({ page, button }, through, ...names) {
  const chooser = page.waitForEvent('filechooser')
  await button(through).click()
  await (await chooser).setFiles(
    names.map((name) => ({ name, mimeType: 'text/plain', buffer: Buffer.from(FILES[name]) })),
  )
}

async function expectWhole(app) {
  await expect(app.field('System prompt')).toHaveText('You serve a tent shop.')
  await expect(app.page.getByText('This experiment needs')).toBeHidden()

  const { agent, cases } = JSON.parse(await app.download(/^Experiment file/))
  expect(agent.system).toBe('You serve a tent shop.\n')
  expect(cases).toEqual([{ question: 'Where is A-7?' }, { question: 'Is it dry?' }])
}

test('the workbench asks for each file that a YAML experiment names', async ({ app, page }) => {
  await app.visit()
  await choose(app, 'Import', 'run.yaml')
  await expect(page.getByText('needs cases.csv, prompts/support.md.')).toBeVisible()

  await choose(app, 'Choose the files', 'support.md')
  await choose(app, 'Choose the file', 'cases.csv')
  await expectWhole(app)
})

test('files that are imported with their experiment go into it', async ({ app, page }) => {
  await app.visit()
  await choose(app, 'Import', 'support.md', 'cases.csv', 'run.yaml')

  await expectWhole(app)
  await expect(page.getByText('Could not import')).toBeHidden()
})
