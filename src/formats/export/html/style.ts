/** It follows the reader's theme, and is light on paper. */
export const STYLE = `
:root {
  color-scheme: light dark; font: 14px/1.5 system-ui, sans-serif; color: light-dark(#1b2030, #e4e7ee); background: light-dark(#fff, #17191e);
  --line: light-dark(#d5d9e2, #3d434f); --muted: light-dark(#5c6579, #9ba4b6); --wash: light-dark(#eff1f5, #262a32);
  --bad: light-dark(#bd2727, #ff9191); --bad-wash: light-dark(#fdeaea, #3d1e21); --warn: light-dark(#965200, #f2b457);
  --good: light-dark(#1d7535, #6fcf8b); --good-wash: light-dark(#e2f4e6, #1b3225); --model: light-dark(#7048e8, #a48bfa);
  --tool: light-dark(#0a7385, #55c8da); print-color-adjust: exact;
}
body { max-width: 860px; margin: auto; padding: 16px; overflow-wrap: anywhere }
h1 { margin: 16px 0 0; font-size: 22px; line-height: 1.3 }
h2 { margin: 28px 0 8px; padding-bottom: 4px; border-bottom: 1px solid var(--line); font-size: 16px }
h3 { margin: 16px 0 4px; font-size: 14px }
article + article { margin-top: 64px }
a { color: light-dark(#3b5bdb, #8da2fb) }
p, pre { margin: 4px 0 }
pre, .text { white-space: pre-wrap }
pre, code, .call summary { font: 12px/1.55 ui-monospace, monospace }
small, summary, figure, .step { color: var(--muted) }
summary { padding: 3px 0; overflow: hidden; text-overflow: ellipsis; white-space: nowrap; cursor: pointer }
img { max-width: min(320px, 100%) }
mark { padding: 0 6px; border-radius: 9px; color: var(--warn); background: light-dark(#fff3dc, #382b14); font-size: 12px; white-space: nowrap }
mark.error, del { color: var(--bad); background: var(--bad-wash) }
ins { color: var(--good); background: var(--good-wash) }
[id] { scroll-margin-top: 64px }
div:target:not(:empty) { border-radius: 4px; outline: 2px solid #e08a12; outline-offset: 3px }

.items, .headlines, .findings { margin: 0; padding: 0; list-style: none }
.items > li { margin: 10px 0 }
.note, .user, .diff, .reply pre { padding: 6px 10px; border-radius: 6px; background: var(--wash) }
.note { background: light-dark(#e9edfd, #252d4d) }
.diff { border: 1px solid var(--line); background: none }

.lines > * { display: block; padding-left: 2ch; text-indent: -2ch }
.lines .removed { background: var(--bad-wash) }
.lines .added { background: var(--good-wash) }
.lines :is(ins, del) { font-weight: 700; text-decoration: none }

.headlines { display: flex; flex-wrap: wrap; gap: 4px 28px; color: var(--muted) }
.headlines b { display: block; color: CanvasText; font-size: 18px }
.findings li { display: grid; grid-template-columns: 88px 1fr auto; gap: 8px; align-items: baseline; justify-items: start; padding: 3px 0 }
.figures { width: 100%; margin-top: 16px; border-collapse: collapse; font-variant-numeric: tabular-nums }
.figures tr > * { padding: 2px 0; border-bottom: 1px solid var(--line); text-align: start }
.figures tr > * + * { width: 1%; padding-left: 16px; text-align: end; white-space: nowrap }
.figures :is(tbody th, th + th) { font-weight: 400 }

.chart { display: grid; grid-template-columns: 40px 1fr; column-gap: 6px; margin: 12px 0; font-size: 12px }
.chart svg { width: 100%; height: 120px; border-bottom: 1px solid var(--line); fill: currentColor }
.scale { display: grid; align-content: space-between; margin: -9px 0; text-align: end }
.steps { display: flex; grid-column: 2; justify-content: space-between }
figcaption { grid-column: 2 }
figcaption span { white-space: nowrap }
figcaption i { display: inline-block; width: 8px; height: 8px; margin: 0 4px; border-radius: 2px; background: currentColor }
[data-part=prompt] { color: var(--line) }
[data-part=user] { color: var(--good) }
[data-part=assistant] { color: var(--model) }
[data-part=tool] { color: var(--tool) }
.timeline { position: relative }
.timeline a { position: absolute; top: 2px; min-width: 1px; height: 14px; border-radius: 2px; background: var(--model) }
.timeline [data-lane=call] { top: 20px; background: var(--tool) }
.timeline .failed { z-index: 1; min-width: 3px; outline: 1px solid var(--bad); outline-offset: 1px; background: var(--bad) }

.step, .node { margin-top: 12px }
.step { font-size: 12px }
.user { margin: 12px 0 }
.reply table { border-collapse: collapse }
.reply :is(td, th) { padding: 2px 8px; border: 1px solid var(--line) }
.call { margin: 6px 0; padding: 2px 10px; border: 1px solid var(--line); border-radius: 6px }
.call > :is(pre, details) b { color: var(--tool) }
.time { float: right; margin: 4px 0 0 8px }
.result b { color: var(--muted) }
.warn b { color: var(--warn) }
.error, .error summary { color: var(--bad) }
.plan { max-width: 100%; height: auto }
.plan text { font-size: 12px; fill: currentColor }
.plan :is(rect, path) { fill: none; stroke: var(--muted) }
.plan .done rect { stroke: #2f9e44 }

@media print {
  :root { color-scheme: light; font-size: 12px }
  h1, h2, h3, .step { break-after: avoid }
  .items > li, .findings li, .call, .chart, tr { break-inside: avoid }
  article + article { break-before: page }
}
`
