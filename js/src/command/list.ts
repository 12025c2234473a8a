// The list of sessions, for a terminal and for a browser.

import { basename, dirname, join } from 'node:path'
import type { Log } from './find.js'
import { language, minuteOf, printable, say } from './words.js'

export interface Entry extends Log {
  title: string | null
  address: string
}

export const LIST_STYLES = `:root { color-scheme: light dark; font: 15px/1.5 system-ui, sans-serif }
body { max-width: 56rem; margin: 2rem auto; padding: 0 1rem }
h1 { font-size: 1.25rem }
ol { padding: 0; list-style: none }
li { display: grid; grid-template-columns: 1fr auto; gap: 0 1rem; padding: 0.5rem 0; border-top: 1px solid #8884 }
a, small { overflow-wrap: anywhere }
small { grid-column: 1 / -1 }
time, small { opacity: 0.75; font-variant-numeric: tabular-nums }
`

/** dsh gives every log the same name, so the folder is part of it. */
const nameOf = ({ title, path }: Entry) => printable(title ?? join(basename(dirname(path)), basename(path)))

const escaped = (text: string) => text.replace(/[&<>"']/g, character => `&#${character.charCodeAt(0)};`)

export function listText(entries: Entry[]): string {
  return entries.map(entry => `${minuteOf(entry.modified)}  ${nameOf(entry)}\n  ${entry.address}\n`).join('')
}

export function listPage(entries: Entry[]): string {
  const items = entries.map(entry => {
    // A link with no host works under either name of the loopback.
    const { pathname, search } = new URL(entry.address)
    return `<li><a href="${escaped(pathname + search)}" dir="auto">${escaped(nameOf(entry))}</a>
<time datetime="${entry.modified.toISOString()}">${minuteOf(entry.modified)}</time>
<small>${escaped(printable(entry.path))}</small></li>`
  })
  return `<!doctype html>
<html lang="${language}">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Sublane</title>
<link rel="icon" href="page/icon.svg">
<link rel="stylesheet" href="list.css">
<main>
<h1>${say('Sessions, last written first', '会话（最近写入的在前）')}</h1>
<ol>${items.join('\n')}</ol>
</main>
</html>
`
}
