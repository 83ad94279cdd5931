import { html } from './markup.ts';

export const STYLE = html`<style>
  :root {
    color-scheme: light dark;
    --surface: light-dark(#fff, #1f2023);
    --sunken: light-dark(#f5f6f8, #18191b);
    --text: light-dark(#1c1e22, #e6e7ea);
    --quiet: light-dark(#585e69, #a5aab4);
    --divider: light-dark(#dfe2e7, #3c4047);
    --accent: light-dark(#1558d6, #8ab4f8);
    --ok: light-dark(#12672f, #7fd99a);
    --error: light-dark(#b3201a, #ffa198);
    --warning: light-dark(#7d4c00, #f3c26b);
  }
  body {
    margin: 0;
    background: var(--surface);
    color: var(--text);
    font:
      14px/1.5 system-ui,
      sans-serif;
  }
  main {
    max-width: 1040px;
    margin: auto;
    padding: 24px 16px 48px;
    overflow-wrap: anywhere;
  }
  h1 {
    margin: 0;
    font-size: 22px;
  }
  h2 {
    margin: 32px 0 8px;
    font-size: 17px;
  }
  h3 {
    margin: 24px 0 4px;
    font-size: 15px;
  }
  p,
  dd {
    margin: 4px 0;
  }
  dt,
  th {
    font-weight: 600;
  }
  a {
    color: var(--accent);
  }
  code {
    font:
      12.5px/1.5 ui-monospace,
      Menlo,
      Consolas,
      monospace;
    white-space: pre-wrap;
  }
  small {
    display: block;
    font-size: 12px;
    font-weight: 400;
    color: var(--quiet);
  }
  table {
    width: 100%;
    border-collapse: collapse;
    font-variant-numeric: tabular-nums;
  }
  th,
  td {
    padding: 8px 20px 8px 0;
    border-bottom: 1px solid var(--divider);
    text-align: left;
    vertical-align: top;
  }
  summary {
    padding: 4px 0;
    cursor: pointer;
  }
  .quiet {
    color: var(--quiet);
  }
  .ok {
    color: var(--ok);
  }
  .error {
    color: var(--error);
  }
  .warning {
    color: var(--warning);
  }
  .doubts {
    margin: 16px 0;
    padding: 6px 12px;
    border-left: 3px solid;
    background: var(--sunken);
  }
  .scores {
    margin-bottom: 8px;
    overflow-x: auto;
  }
  .scores th,
  .scores td {
    min-width: 140px;
  }
  .scores tbody th {
    font-weight: 400;
  }
  .scores tfoot {
    background: var(--sunken);
  }
  .scores tr > :first-child {
    padding-left: 8px;
  }
  .range {
    position: relative;
    max-width: 200px;
    height: 6px;
    margin: 5px 4px;
    border-radius: 3px;
    background: var(--divider);
    print-color-adjust: exact;
  }
  .range > * {
    position: absolute;
    height: 100%;
    border-radius: 5px;
    background: currentColor;
  }
  .range > .interval {
    opacity: 0.45;
  }
  .range > .rate {
    top: -2px;
    width: 10px;
    height: 10px;
    margin-left: -5px;
  }
  .way {
    margin: 4px 0 8px;
    padding: 6px 12px;
    border-radius: 4px;
    background: var(--sunken);
  }
  .way table {
    table-layout: fixed;
  }
  .way th,
  .way td {
    padding: 4px 12px 4px 0;
  }
  .way tbody tr:last-child td {
    border: 0;
  }
</style>`;
