// The default action: show logs in the browser.

import { basename, dirname, join, relative } from 'node:path'
import { openBrowser } from './browser.js'
import { Family, withLog } from './family.js'
import type { Log } from './find.js'
import { Listing, mayGrow } from './listing.js'
import type { Options } from './options.js'
import { print } from './output.js'
import { readPage } from './page.js'
import type { Prices } from './prices.js'
import { type Server, startServer } from './server.js'
import { type Figures, titleIn } from './shelf.js'
import { sessionsOf, type Target, targetOf } from './target.js'
import { minuteOf, printable, say } from './words.js'

/** A file up to this size is read first, so that a wrong one is refused in the terminal. The page judges the rest. */
const CHECKED_BYTES = 4 << 20
/** A folder of more files than this is taken for several sessions, without a look at them all. */
const LARGEST_FAMILY = 500
const PRINTED_SESSIONS = 20

/** A log's answer names a list of its subagents' logs, which the page asks for again as it follows. */
function offerFamily(log: Log, index: number, routes: Server['routes']): void {
  const [family, numbers] = [new Family(log), new Map<string, number>()]
  const list = () =>
    family.relatives().map(({ path, bytes }) => {
      const number = numbers.get(path) ?? numbers.size
      numbers.set(path, number)
      routes.set(`/logs/${index}/${number}`, { log: path })
      return { path: relative(dirname(log.path), path), url: String(number), bytes }
    })
  routes.set(`/logs/${index}`, { log: log.path, relatives: `${index}/relatives` }).set(`/logs/${index}/relatives`, { json: () => JSON.stringify(list()) })
}

/** The one log that a path means, if it means one. */
function soleLog(target: Target, { path }: Options): Log | undefined {
  if (path === undefined || target.files.length > LARGEST_FAMILY) return undefined
  const [first, second] = sessionsOf(target).filter(session => session.headsFamily)
  return second ? undefined : first
}

/** dsh gives every log the same name, so the folder is part of it. */
function nameOf({ path }: Log, figures: Figures): string {
  return printable(titleIn(figures) ?? join(basename(dirname(path)), basename(path)))
}

/** Serves one log, or the table of many, until the process is stopped. */
export async function serve(options: Options, prices: Prices): Promise<void> {
  const target = targetOf(options.path, options, prices)
  const sole = soleLog(target, options)
  if (sole && sole.bytes <= CHECKED_BYTES) withLog(sole, () => undefined, [])
  const page = readPage()
  const { root, routes } = await startServer(options.port)

  const offers = { command: '', ...(sole ? {} : { sessions: '../sessions' }), ...(prices.content ? { prices: '../prices.json' } : {}) }
  const tags = Object.entries(offers).map(([name, address]) => `<meta name="sublane-${name}" content="${address}">`)
  for (const [name, content] of page) routes.set(`/page/${name}`, { content: name === 'index.html' ? String(content).replace('</head>', `${tags.join('')}</head>`) : content })
  if (prices.content) routes.set('/prices.json', { content: prices.content })

  const numbers = new Map<string, number>()
  const addressOf = (log: Log): string => {
    if (!numbers.has(log.path)) offerFamily(log, numbers.set(log.path, numbers.size).size - 1, routes)
    return `../logs/${numbers.get(log.path)}`
  }
  const pageOf = (log: Log) => `page/?src=${addressOf(log)}${mayGrow(log) ? '&follow=1' : ''}`

  routes.set('/index.html', { redirect: sole ? pageOf(sole) : 'page/' })
  if (!sole) {
    const listing = new Listing(target, addressOf)
    routes.set('/sessions', { json: query => listing.changesAfter(Math.max(Math.trunc(Number(query.get('after'))) || 0, 0)) })
    routes.set('/sessions/search', { lines: query => listing.search(query.get('q') ?? '', query.get('lang') ?? 'en') })
    const newest = listing.begin().slice(0, PRINTED_SESSIONS)
    for (const { session, figures } of newest) print(`${minuteOf(session.modified)}  ${nameOf(session, figures)}\n  ${root}${pageOf(session)}\n`)
    print(newest.length < PRINTED_SESSIONS ? '\n' : say('\nThese are the last written. The page lists all.\n', '\n以上是最近写入的会话，页面中列有全部。\n'))
  }
  print(say(`Sublane is at ${root}\nPress Ctrl+C to stop.\n`, `Sublane 地址：${root}\n按 Ctrl+C 停止。\n`))
  if (options.opensBrowser) openBrowser(root)
}
