import { PAGE } from "./script.js";

export const STYLE = `
:root { color-scheme: light dark; --page: #f6f7f9; --card: #fff; --ink: #1b2029; --soft: #59626f; --rule: #dde1e7; --accent: #2f6fde;
  --bad: #b4232c; --unsure: #8a5a00; --good: #17703a; --mark: #fff1b8; --mono: ui-monospace, SFMono-Regular, Menlo, Consolas, monospace }
@media (prefers-color-scheme: dark) { :root { --page: #0f1217; --card: #181d25; --ink: #e4e8ee; --soft: #9aa4b2; --rule: #2c333f;
  --accent: #5b94f5; --bad: #ff8a8f; --unsure: #e8b64c; --good: #63cf8b; --mark: #483c12 } }
* { box-sizing: border-box }
body { margin: 0; background: var(--page); color: var(--ink); font: 15px/1.5 system-ui, sans-serif; overflow-wrap: anywhere }
main { max-width: 1180px; margin: auto; padding: 24px 16px 64px }
h1 { font-size: 24px; line-height: 1.25; margin: 0 0 12px }
h2 { font-size: 17px; margin: 0 0 8px }
section, .charts { margin-top: 24px; min-width: 0 }
a { color: var(--accent) } .verdict a { color: inherit }
:focus-visible { outline: 2px solid var(--accent); outline-offset: -2px }
.note, small, output, dt { color: var(--soft); font-size: 13px; font-weight: 400 }
.note { margin: 0 0 8px }
.text { white-space: pre-wrap; max-width: 80ch; margin: 0 }
.bad, .s0, .s1 { --tone: var(--bad) } .unsure, .s2 { --tone: var(--unsure) } .good { --tone: var(--good) }
.verdict { margin: 0; padding: 12px 16px; border-left: 5px solid var(--tone); border-radius: 6px; font-size: 17px; font-weight: 600;
  background: color-mix(in srgb, var(--tone) 11%, var(--card)) }
.figures > div, .charts > section, .scroll, .findings, pre { background: var(--card); border: 1px solid var(--rule); border-radius: 8px }
.figures { display: grid; grid-template-columns: repeat(auto-fit, minmax(105px, 1fr)); gap: 10px; margin: 0 }
.figures > div { padding: 10px 12px; display: flex; flex-direction: column; justify-content: space-between }
.figures dd { margin: 0; font-size: 22px; font-weight: 650; color: var(--tone, inherit) }
.charts { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(300px, 100%), 1fr)); gap: 10px }
.charts > section { margin: 0; padding: 12px 14px }
.bars { list-style: none; margin: 0; padding: 0; font-size: 14px }
.bars li { display: grid; grid-template-columns: 1fr auto; gap: 0 12px; align-items: end; margin-top: 4px }
.bars b { white-space: nowrap }
svg { display: block; width: 100%; grid-column: 1 / -1; overflow: visible }
.track { fill: var(--rule); opacity: .5 } .bar { fill: var(--accent) } line { stroke: var(--ink); stroke-width: 1.5 }
text { fill: var(--ink); font-size: 13px; text-anchor: middle }
.scroll { overflow-x: auto }
table { border-collapse: collapse; width: 100%; font-size: 14px; overflow-wrap: normal }
th, td { padding: 7px 12px; text-align: left; vertical-align: top }
td { border-top: 1px solid var(--rule); white-space: pre }
.n { text-align: right; font-variant-numeric: tabular-nums }
.long { white-space: pre-wrap; overflow-wrap: anywhere; min-width: 26ch }
.long summary { cursor: pointer } .long:not([open]) summary { display: list-item; max-height: 3em; overflow: hidden }
.heat { margin: 6px; width: calc(100% - 12px) }
.heat td { border: 0; padding: 2px; width: 110px; min-width: 60px; text-align: center; vertical-align: middle }
.heat th { font-weight: 500; font-size: 13px; padding: 4px 8px; vertical-align: middle; overflow-wrap: anywhere; min-width: 9ch }
.heat th[scope=col] { text-align: center } .heat th[scope=row], .heat thead td { width: 160px; min-width: 14ch }
.tools { display: none; flex-wrap: wrap; gap: 8px; align-items: center; margin-bottom: 8px }
.scripted .tools { display: flex }
.scripted .list:not(.ready) [data-rows] > :nth-child(n + ${PAGE + 1}) { display: none }
input, select, .more { font: inherit; color: inherit; background: var(--card); border: 1px solid var(--rule); border-radius: 6px; padding: 6px 10px }
input { flex: 1 1 220px; min-width: 0 } select { max-width: min(240px, 48%) } .more { margin-top: 8px; cursor: pointer }
[data-sort] { font: inherit; font-size: 13px; font-weight: 600; color: var(--soft); background: none; border: 0; padding: 0; text-align: inherit }
.scripted [data-sort] { cursor: pointer }
[data-order=ascending]::after { content: " ▲" } [data-order=descending]::after { content: " ▼" }
.findings { font-size: 14px; overflow: hidden }
.findings .head, .findings summary { display: grid; grid-template-columns: 92px 180px minmax(0, 2fr) minmax(0, 3fr); gap: 2px 14px; padding: 8px 36px 8px 28px }
.findings details { border-top: 1px solid var(--rule) }
.findings summary { cursor: pointer; position: relative }
.findings summary::-webkit-details-marker { display: none }
.findings summary::before { content: "›"; position: absolute; left: 13px; top: 8px; color: var(--soft) }
.findings [open] > summary::before { transform: rotate(90deg) }
.findings summary:hover { background: var(--page) }
.findings details > div { padding: 2px 12px 12px 28px }
.path { margin: 0 0 10px; padding-left: 26px } .path li { margin-bottom: 6px } .path li::marker { color: var(--soft) }
.path samp { display: block; padding-left: 10px; border-left: 2px solid var(--rule); font: 12.5px/1.6 var(--mono); white-space: pre-wrap }
.place { font: 12.5px/21px var(--mono) }
summary > a { position: absolute; right: 0; top: 0; padding: 8px 13px; text-decoration: none } summary > a::before { content: "#" }
.findings :target > summary { background: var(--mark) }
.rule { margin-top: 20px } .rule h3 { margin: 0; font-size: 15px } .rule h4 { margin: 0 0 2px; font-size: 13px } .rule p { margin: 4px 0 }
.rule > div { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(420px, 100%), 1fr)); gap: 10px; margin-top: 8px } .rule > div > div { min-width: 0 }
.message { white-space: pre-wrap }
details:not([open]) .message { display: -webkit-box; -webkit-box-orient: vertical; -webkit-line-clamp: 2; overflow: hidden }
em { font-style: normal; font-size: 12px; font-weight: 600; padding: 2px 8px; border-radius: 10px; color: var(--tone, var(--soft));
  background: color-mix(in srgb, currentColor 13%, transparent) }
.findings dl { display: grid; grid-template-columns: fit-content(30%) minmax(0, 1fr); gap: 2px 14px; margin: 8px 0 0; align-items: baseline }
.findings dd { margin: 0; white-space: pre-wrap }
pre { margin: 0; padding: 8px 0; overflow-x: auto; font: 12.5px/1.6 var(--mono); tab-size: 4 }
.findings pre { background: var(--page) }
code { font: inherit; display: inline-block; min-width: 100%; padding: 0 12px }
code i { display: inline-block; min-width: 4ch; margin-right: 2ch; text-align: right; font-style: normal; color: var(--soft); user-select: none }
mark { display: block; margin: 0 -12px; padding: 0 12px; color: inherit; background: var(--mark); box-shadow: inset 3px 0 var(--unsure) }
.matrix { font-size: 14px; padding: 6px; min-width: calc(150px + var(--columns) * 88px) }
.matrix .head, .matrix .row { display: grid; grid-template-columns: minmax(130px, 2fr) repeat(var(--columns), minmax(0, 1fr)); gap: 4px; padding: 2px 4px; align-items: center }
.matrix .head > * + * { text-align: center }
.score, .row > span > * { display: block; width: 100%; padding: 4px; border: 0; border-radius: 4px; font: inherit; font-size: 13px; color: inherit; text-align: center;
  background: color-mix(in srgb, var(--bad) calc((1 - var(--share, 1)) * 45%), var(--page)) }
.score { font-weight: 400 } .row > span > .name { background: none; padding: 0; text-align: left; font-size: inherit; text-decoration: underline }
.sides { display: flex; flex-wrap: wrap; gap: 16px; align-items: flex-start } .sides > div { flex: 3 1 420px; min-width: 0 } .sides img { flex: 2 1 260px; width: 0; margin-top: 14px }
.row button { cursor: pointer } .row > span > button:hover { box-shadow: inset 0 0 0 1px var(--accent) }
[data-mark]::after { content: " " attr(data-mark); font-size: 11px; font-weight: 600 }
[popover] { width: min(900px, 94vw); max-height: 86vh; padding: 16px; color: inherit; background: var(--card); border: 1px solid var(--rule); border-radius: 8px }
[popover]::backdrop { background: #0007 }
[popover] h3 { margin: 0; font-size: 16px } [popover] h4 { margin: 14px 0 4px }
[popover] :is(td, .note, code) { white-space: pre-wrap; overflow-wrap: anywhere } [popover] td:nth-child(-n + 2) { overflow-wrap: normal }
[popover] tr[class] { background: color-mix(in srgb, var(--tone) 11%, transparent) } [popover] pre { margin-top: 8px; background: var(--page) }
.close { float: right; font: inherit; font-size: 20px; line-height: 1; color: var(--soft); background: none; border: 0 } .close::before { content: "×" }
@media (max-width: 760px) {
  .findings .head { display: flex; flex-wrap: wrap }
  .findings summary { grid-template-columns: auto minmax(0, 1fr) }
  .stacks :is(table, tbody, tr) { display: block } .stacks thead tr { display: flex; flex-wrap: wrap }
  .stacks tbody tr { padding: 6px 0; border-top: 1px solid var(--rule) } .stacks td:empty { display: none }
  .stacks td { display: grid; grid-template-columns: 6em minmax(0, 1fr); gap: 8px; padding: 1px 12px; border: 0; text-align: left; white-space: pre-wrap; overflow-wrap: anywhere }
  .stacks td::before { content: attr(data-label); color: var(--soft); font-size: 13px } .stacks .long { min-width: 0 }
  [popover] { padding: 12px 8px } [popover] :is(table, thead, tbody) { display: block }
  [popover] tr { display: grid; grid-template-columns: repeat(2, minmax(0, 1fr)); border-top: 1px solid var(--rule); padding: 4px 0 }
  [popover] :is(td, th) { border: 0; padding: 0 6px } [popover] td:nth-child(-n + 2) { overflow-wrap: anywhere; color: var(--soft); font-size: 13px }
  .where, .message { grid-column: 1 / -1 }
  .findings details > div { padding-left: 12px }
}
@media print {
  input, select, .more, summary > a { display: none }
  details::details-content { content-visibility: visible }
  details:not([open]) .message { display: block } .long:not([open]) summary { max-height: none }
  pre, .scroll, .findings { overflow: visible } code, td { white-space: pre-wrap; overflow-wrap: anywhere } .long { min-width: 0 }
  .findings summary { break-after: avoid }
}
`;
