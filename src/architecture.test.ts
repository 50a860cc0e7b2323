import { readdirSync, readFileSync } from 'node:fs'
import { posix } from 'node:path'
import { expect, test } from 'vitest'

/** A folder may import only from those before it. */
const FOLDERS = [
  ...['lib', 'log', 'agent', 'sandbox', 'plugins', 'debugger', 'providers', 'tools', 'trace'],
  ...[
    'rerun',
    'formats',
    'runtime',
    'attach',
    'experiments',
    'cause',
    'storage',
    'worker',
    'ui',
    'cli',
  ],
]

/** What each part of `ui/` may import from. No screen knows another, or the shell around it. */
const UI_PARTS = {
  base: [],
  session: ['base'],
  experiments: ['base'],
  attach: ['base'],
  shell: ['base', 'session', 'experiments', 'attach'],
}

const sources = readdirSync('src', { recursive: true })
  .map((path) => path.replaceAll('\\', '/'))
  .filter((path) => /\.tsx?$/.test(path) && !/\.test\.|^testing\//.test(path))
  .map((path) => ({ path, folder: path.split('/')[0], text: readFileSync(`src/${path}`, 'utf8') }))

const imports = sources.flatMap(({ path, folder, text }) =>
  Array.from(
    text.matchAll(/(?:^(?:import|export) (type )?(?:[^']*? from )?|import\()'([^']+)'/gm),
    (match) => {
      const [, typeOnly, name] = match
      const target = name.startsWith('.') ? posix.join(posix.dirname(path), name) : undefined
      return { path, folder, typeOnly, name, target, to: target?.split('/')[0] }
    },
  ),
)

const offenders = (breaks) =>
  imports.filter(breaks).map(({ path, name }) => `${path} imports ${name}`)
const isPortable = (folder) => FOLDERS.indexOf(folder) < FOLDERS.indexOf('storage')

test('every source file is in a known folder, and its imports are seen', () => {
  expect(sources.filter(({ folder }) => !FOLDERS.includes(folder))).toEqual([])
  expect(imports).toContainEqual(expect.objectContaining({ folder: 'agent', to: 'log' }))
})

test('imports point one way', () => {
  expect(
    offenders(
      ({ folder, to }) => to === 'testing' || FOLDERS.indexOf(to) > FOLDERS.indexOf(folder),
    ),
  ).toEqual([])
})

test('the screens share only the base, and know nothing of the shell', () => {
  const partOf = (path) => /^ui\/([^/]+)\//.exec(path)?.[1]
  const parts = sources.flatMap(({ path }) => partOf(path) ?? [])

  expect(new Set(parts)).toEqual(new Set(Object.keys(UI_PARTS)))
  expect(
    offenders(({ path, to, target }) => {
      const from = partOf(path)
      return from && to === 'ui' && ![from, ...UI_PARTS[from]].includes(partOf(target))
    }),
  ).toEqual([])
})

/** The names that lie on a cycle, given pairs of which the first imports the second. */
function onCycles(pairs) {
  const targetsOf = (name) => pairs.filter(([from]) => from === name).map(([, to]) => to)
  const targets = new Map([...new Set(pairs.flat())].map((name) => [name, targetsOf(name)]))

  return [...targets.keys()].filter((name) => {
    const reached = new Set(targets.get(name))
    for (const other of reached) for (const next of targets.get(other)) reached.add(next)
    return reached.has(name)
  })
}

test('no files import each other in a circle, not even for a type', () => {
  const moduleOf = (path) => path.replace(/(\/index)?\.tsx?$|\/$/, '')
  const own = imports.filter(({ target }) => target)

  expect(onCycles(own.map(({ path, target }) => [moduleOf(path), moduleOf(target)]))).toEqual([])
})

test('no two folders of a screen import each other', () => {
  const folderOf = (path) => /^ui\/[^/]+\/[^/]+\//.exec(path)?.[0]
  const pairs = imports.map(({ path, target }) => [folderOf(path), folderOf(target)])

  expect(onCycles(pairs.filter(([from, to]) => from && to && from !== to))).toEqual([])
})

test('everything before storage runs both in a Worker and in Node', () => {
  const bound = /^(node:|react|dexie|zustand|comlink|@xyflow)/
  const globals = /\b(document|localStorage|sessionStorage|navigator|process)\.\w/

  expect(offenders(({ folder, name }) => isPortable(folder) && bound.test(name))).toEqual([])
  expect(sources.filter(({ folder, text }) => isPortable(folder) && globals.test(text))).toEqual([])
})

test("the page reaches the running agent only through the worker's API", () => {
  const live =
    /^(runtime|storage|worker|sandbox|experiments\/(running\/(runner|estimate)|grading\/grade)|tools$|plugins\/user-hooks$|agent\/agent$|providers(\/(demo|remote|call|connection-test))?$)/
  expect(
    offenders(({ folder, target, typeOnly }) => folder === 'ui' && !typeOnly && live.test(target)),
  ).toEqual([])
})

test('the command line uses nothing of the browser', () => {
  expect(
    offenders(({ folder, to }) => folder === 'cli' && ['storage', 'worker', 'ui'].includes(to)),
  ).toEqual([])
})

test('no other plugin knows the state or the events of the plan', () => {
  const others = sources.filter(({ path }) => /^plugins\/(?!plan\/)/.test(path))
  const knowing = others.filter(({ text }) =>
    /planSlice|planOf|'plan\/(?!stall|compress)/.test(text),
  )

  expect(knowing.map(({ path }) => path)).toEqual([])
})

test('the core never names a plugin', () => {
  const names = /\b(plan|stall|compaction|limits|rounds)\b|retryPlugin/i
  const core = sources.filter(({ folder }) => folder === 'log' || folder === 'agent')

  expect(core.filter(({ text }) => names.test(text)).map(({ path }) => path)).toEqual([])
})
