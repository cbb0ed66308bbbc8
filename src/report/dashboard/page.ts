import { createHash } from 'node:crypto'
import { readFile } from 'node:fs/promises'
import type { Dashboard } from './model.ts'

/** The build leaves the assets in src/, which is as far from dist/report/dashboard/ as from here. */
const ASSETS = new URL('../../../src/report/dashboard/assets/', import.meta.url)

const STYLES = ['base', 'marks', 'sections', 'phone', 'print']
const SCRIPTS = [
  'dom',
  'words',
  'marks',
  'diff',
  'shortlist',
  'states',
  'follow-ups',
  'site-table',
  'site-page',
  'main',
]
/** Browsers load no modules from disk, so the scripts are joined into one and share its scope. */
const MODULE_SYNTAX = /^import [^']+'[^']+'\n|^export /gm

/** One file that holds its own style, script and data, and may run and load nothing else. */
export async function renderPage(dashboard: Dashboard): Promise<string> {
  const style = await joinAssets(STYLES, 'css')
  const script = (await joinAssets(SCRIPTS, 'js')).replace(MODULE_SYNTAX, '')
  const policy = [
    "default-src 'none'",
    `script-src ${allowed(script)}`,
    `style-src ${allowed(style)}`,
    "img-src 'self' data:",
    "base-uri 'none'",
    "form-action 'none'",
    "require-trusted-types-for 'script'",
  ]
  // With no "<" in it, the data can neither end its element nor open a comment.
  const data = JSON.stringify(dashboard).replaceAll('<', '\\u003c')
  return `<!doctype html>
<html lang="en-GB">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy.join('; ')}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="robots" content="noindex">
<meta name="format-detection" content="telephone=no, email=no, address=no">
<link rel="icon" href="data:,">
<title>Site report</title>
<style>${style}</style>
</head>
<body>
<noscript>This report needs JavaScript. The table of sites is also in sites.csv, beside this file.</noscript>
<script type="application/json" id="report">${data}</script>
<script type="module">${script}</script>
</body>
</html>
`
}

async function joinAssets(names: string[], extension: string): Promise<string> {
  const texts = await Promise.all(
    names.map((name) => readFile(new URL(`${name}.${extension}`, ASSETS), 'utf8')),
  )
  // A browser hashes the text after it has normalised line endings, which a checkout may have changed.
  return texts.join('\n').replaceAll('\r\n', '\n')
}

function allowed(inline: string): string {
  return `'sha256-${createHash('sha256').update(inline).digest('base64')}'`
}
