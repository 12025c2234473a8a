// The default action: show logs in the browser.

import { pageQueryOf } from '../engine.js'
import { openBrowser } from './browser.js'
import { logAt } from './find.js'
import { locationsOf, LogRoutes, type ServedSessions } from './log-routes.js'
import { freeing, NamedLog } from './named-log.js'
import type { Options } from './options.js'
import { print } from './output.js'
import { readPage } from './page.js'
import type { Prices } from './prices.js'
import { type Route, startServer } from './server.js'
import { Table } from './table.js'
import { type Folders, targetOf } from './target.js'
import { about, minuteOf, printable, say } from './words.js'

/** A file up to this size is read first, so that a wrong one is refused in the terminal. The page judges the rest. */
const CHECKED_BYTES = 4 << 20
/** A folder of more files than this is taken for several sessions, without a look at them all. */
const LARGEST_FAMILY = 500
const PRINTED_SESSIONS = 20

type Routes = Map<string, Route>

/** `offers` are the addresses that the page is told of, by name. */
function pageRoutes(offers: Record<string, string>, prices: Prices): Routes {
  const routes: Routes = new Map()
  if (prices.content) routes.set('/prices.json', { content: prices.content })
  const all = { command: '', ...offers, ...(prices.content ? { prices: '../prices.json' } : {}) }
  const tags = Object.entries(all).map(([name, address]) => `<meta name="sublane-${name}" content="${address}">`)
  for (const [name, content] of readPage()) {
    routes.set(`/page/${name}`, {
      content: name === 'index.html' ? String(content).replace('</head>', `${tags.join('')}</head>`) : content,
    })
  }
  return routes
}

/** Returns the address of the server. */
function listen(port: number, routes: Routes, sessions: ServedSessions): Promise<string> {
  const logs = new LogRoutes(sessions)
  return startServer(port, path => routes.get(path) ?? logs.find(path))
}

function serveLog(log: NamedLog, options: Options, prices: Prices): Promise<string> {
  const pageQuery = about(log.path, () => {
    const file = logAt(log.path)
    return pageQueryOf(file, file.bytes <= CHECKED_BYTES)
  })
  const routes = pageRoutes({}, prices).set('/index.html', { redirect: `page/?${pageQuery}` })
  return listen(options.port, routes, {
    locationOf: number => (number === 0 ? { path: log.path, inArchive: null } : undefined),
    wholeSession: async number => (number === 0 ? log.session() : undefined),
    saveCache: () => log.saveCache(),
  })
}

function countIn(query: URLSearchParams, name: string): number {
  return Math.max(Math.trunc(Number(query.get(name))) || 0, 0)
}

async function serveTable(folders: Folders, options: Options, prices: Prices): Promise<string> {
  const table = new Table(folders, prices)
  const routes = pageRoutes({ sessions: '../sessions' }, prices)
  routes.set('/index.html', { redirect: 'page/' })
  routes.set('/sessions', { json: query => table.changesAfter(countIn(query, 'after')) })
  routes.set('/sessions/search', {
    lines: query =>
      table.search(query.get('q') ?? '', query.get('lang') ?? 'en', countIn(query, 'after'), countIn(query, 'until')),
  })
  const root = await listen(options.port, routes, {
    locationOf(number) {
      const session = table.session(number)
      return session && freeing(session, locationsOf)[0]
    },
    wholeSession: number => table.wholeSession(number),
    saveCache: () => folders.cacheFile.save(),
  })
  const newest = table.begin(PRINTED_SESSIONS)
  for (const { modified, title, pageQuery } of newest)
    print(`${minuteOf(new Date(modified ?? 0))}  ${printable(title)}\n  ${root}page/?${pageQuery}\n`)
  print(
    newest.length < PRINTED_SESSIONS
      ? '\n'
      : say('\nThese are the last written. The page lists all.\n', '\n以上是最近写入的会话，页面中列有全部。\n'),
  )
  return root
}

function soleLogOr(folders: Folders): NamedLog | Folders {
  return folders.files.length > LARGEST_FAMILY ? folders : (folders.soleLog() ?? folders)
}

/** Serves one log, or the table of many, until the process is stopped. */
export async function serve(options: Options, prices: Prices): Promise<void> {
  const named = targetOf(options.path, options)
  const target = named instanceof NamedLog ? named : soleLogOr(named)
  const root = await (target instanceof NamedLog
    ? serveLog(target, options, prices)
    : serveTable(target, options, prices))
  print(say(`Sublane is at ${root}\nPress Ctrl+C to stop.\n`, `Sublane 地址：${root}\n按 Ctrl+C 停止。\n`))
  if (options.opensBrowser) openBrowser(root)
}
