import { fillTemplate, locatePlaceholders, placeholdersIn, variablesIn } from '../agent/prompt'

const SHELL = /^(ba|da|k|z|fi|a)?sh$/
const SCRIPT_FLAG = /^-[a-z]*c$/

/** Programs whose first operand is code, or names the code to run. */
const INTERPRETER = /^(python[\d.]*|py|node|tsx|deno|bun|ruby|perl|php|pwsh|powershell)$/
const CODE_FLAG = /^(-[cemprE]|--eval|--print|--import|--require|-Command)$/
const FILE = /\.\w+$/

/** Programs that start another, and the words that may stand before that one's name. */
const LAUNCHER =
  /^(env|sudo|time|timeout|nice|nohup|xargs|npx|uvx?|poetry|pipenv|npm|pnpm|yarn|docker)$/
const BEFORE_OPERAND = /^(-.*|\w+=.*|[\d.]+[smh]?|run|exec|eval)$/s

/** Programs that hand all their arguments to a shell. */
const SHELL_LINE = /^(ssh|cmd|watch)$/

function nameOf(program = ''): string {
  return program.replace(/^.*[/\\]|\.exe$/g, '')
}

/** Why values must not be filled into a command, if one would choose the program or be run as code. */
export function whyNotFillable([program = '', ...args]: readonly string[]): string | undefined {
  if (placeholdersIn(program).length > 0)
    return `Only arguments are filled in, and not the program's name, ${program}.`

  const name = nameOf(program)
  const [filled] = wordsRunBy(name, args).flatMap(placeholdersIn)

  if (filled && SHELL.test(name))
    return `The shell would run the value of {{${filled}}} as code. Write "$1" there, and add the arguments "sh", "{{${filled}}}".`
  if (filled)
    return `${name} would run the value of {{${filled}}} as code. Name your program first, and give it the value as an argument.`

  const started = LAUNCHER.test(name) ? args.findIndex((word) => runsCode(nameOf(word))) : -1
  return started < 0 ? undefined : whyNotFillable(args.slice(started))
}

function runsCode(name: string): boolean {
  return [SHELL, INTERPRETER, LAUNCHER, SHELL_LINE].some((kind) => kind.test(name))
}

/** The arguments that a program runs, and does not take as data. */
function wordsRunBy(name: string, args: readonly string[]): readonly string[] {
  if (SHELL_LINE.test(name)) return args
  if (!runsCode(name)) return []

  const after = (flag: RegExp, words: readonly string[]): string[] =>
    words.filter((_, place) => flag.test(words[place - 1] ?? ''))
  const operand = args.find((word) => !BEFORE_OPERAND.test(word)) ?? ''

  if (SHELL.test(name)) return [operand, ...after(SCRIPT_FLAG, args).slice(0, 1)]
  if (LAUNCHER.test(name)) return [operand]

  // The options that follow a script or a module are its own.
  const script = args.findIndex((word, place) => FILE.test(word) || args[place - 1] === '-m')
  const own = script < 0 ? args : args.slice(0, script + 1)
  return [operand, ...after(CODE_FLAG, own), ...own.filter((word) => /^--(eval|print)=/.test(word))]
}

/** Throws unless the person at the terminal made each of these names fillable. */
export function assertFillable(
  command: readonly string[],
  values: Readonly<Record<string, string>>,
): void {
  const names = command.flatMap(variablesIn)
  const stray = Object.keys(values).find((name) => !names.includes(name))

  if (stray !== undefined) throw new Error(`The command has no {{${stray}}}.`)
}

/** Why a page must not give these values, if one would be read as an option. Each name needs a value. */
export function whyAnOption(
  command: readonly string[],
  values: Readonly<Record<string, string>>,
): string | undefined {
  const known = new Map(Object.entries(values))

  for (const word of command) {
    const first = locatePlaceholders(word).find(({ isVariable }) => isVariable)
    const isUnnamed = first && /^-*$/.test(word.slice(0, first.start))

    if (isUnnamed && fillTemplate(word, known).startsWith('-'))
      return `The argument with {{${first.name}}} would start with "-", and the program could take it for an option. Put a space before the value, or attach with --${first.name}={{${first.name}}}.`
  }
  return undefined
}
