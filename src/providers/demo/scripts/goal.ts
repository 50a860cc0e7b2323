import { call, read, type Script } from '../script'

const OPEN_ITEM = /^- \[ \] (.*)$/m

export const goal: Script = {
  matches: /tick.*todo\.md/is,

  *answer() {
    const list = yield* read('todo.md')
    const item = OPEN_ITEM.exec(list)?.[1]
    const content = list.replace(OPEN_ITEM, '- [x] $1')
    if (item) yield* call('write_file', { path: 'todo.md', content })

    if (OPEN_ITEM.test(content)) return `I ticked off “${item}”. There is more to do.`

    yield* call('report_goal', { status: 'complete', note: 'Every item is ticked.' })
    return 'Every item in todo.md is ticked off.'
  },
}
