/** What the report of an experiment adds to that of a session. */
export const STYLE = `
body { max-width: 1160px }
h4 { margin: 0; font-size: 13px }
section { content-visibility: auto; contain-intrinsic-size: auto 240px }
mark.pass { color: var(--good); background: var(--good-wash) }
mark.tag { color: var(--muted); background: var(--wash); font-weight: 400 }
[data-change=better], [data-change=higher] { color: var(--good) }
[data-change=worse], [data-change=lower] { color: var(--bad) }

.columns { width: 100%; border-collapse: collapse; table-layout: fixed }
.columns tr > * { padding: 6px 16px 6px 0; border-bottom: 1px solid var(--line); text-align: start; vertical-align: top }
.columns thead th { color: var(--muted); font-weight: 400 }
.columns thead th:first-child { width: 24% }
.bar { display: block; max-width: 260px; height: 8px; margin: 6px 0; border-radius: 4px; background: var(--wash) }
.bar i { display: block; height: 100%; border-radius: 4px; background: light-dark(#3b5bdb, #8da2fb) }
.wide { overflow-x: auto }
.wide tr > :first-child { min-width: 160px }
.wide tr > * + * { min-width: 110px }

.answers { display: grid; grid-template-columns: repeat(auto-fit, minmax(200px, 1fr)); gap: 8px; margin-top: 6px }
.answers > div { min-width: 0; padding: 8px 10px; border: 1px solid var(--line); border-radius: 6px }
.answers summary, .reason { font-size: 12px }
.answers .user { margin: 6px 0; padding-block: 2px }
.reason:not(.error) { color: var(--muted) }
.calls { color: var(--tool) }
`
