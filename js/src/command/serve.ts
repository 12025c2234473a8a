// The default action: show logs in the browser.

import { pageQueryOf } from './engine.js'
import { openBrowser } from './browser.js'
import type { SessionLink } from './engine-types.js'
import { withPathInErrors } from './errors.js'
import { logAt } from './find.js'
import { useAndFree } from '../free.js'
import { say } from './language.js'
import { locationsOf, LogRoutes, type ServedSessions } from './log-routes.js'
import { NamedLog } from './named-log.js'
import { isNarrowed } from './narrowing.js'
import type { CommandOptions } from './options.js'
import { print } from './output.js'
import { readPage } from './page.js'
import type { LoadedPrices } from './prices.js'
import { type FindRoute, type Route, startServer } from './server.js'
import { SessionTable } from './session-table.js'
import { listTarget, type LogFolders, type Target } from './target.js'
import { printable } from './terminal.js'

/** A file up to this size is read first, so that a wrong one is refused in the terminal. The page checks the rest. */
const MAX_CHECKED_BYTES = 4 * 1024 * 1024
/** A folder of more files than this is taken for several sessions, without a look at them all. */
const MAX_FAMILY_FILES = 500
const PRINTED_SESSIONS = 20
const MILLISECONDS_PER_MINUTE = 60_000

type Routes = Map<string, Route>

/** Serves one log, or the table of many, until the process is stopped. */
export async function serve(options: CommandOptions, prices: LoadedPrices): Promise<void> {
  const target = targetToServe(options)
  const root =
    target instanceof NamedLog
      ? await serveLog(target, options.port, prices)
      : await serveTable(target, options, prices)
  print(say(`Sublane is at ${root}\nPress Ctrl+C to stop.\n`, `Sublane 地址：${root}\n按 Ctrl+C 停止。\n`))
  if (options.opensBrowser) openBrowser(root)
}

function targetToServe(options: CommandOptions): Target {
  const target = listTarget(options)
  if (target instanceof NamedLog || target.files.length > MAX_FAMILY_FILES) return target
  if (isNarrowed(options.narrowing)) return target
  return target.soleLog() ?? target
}

/** Returns the address of the server. */
function serveLog(log: NamedLog, port: number, prices: LoadedPrices): Promise<string> {
  const pageQuery = withPathInErrors(log.path, () => {
    const file = logAt(log.path)
    const mustCheck = file.bytes <= MAX_CHECKED_BYTES
    return pageQueryOf(file, mustCheck)
  })
  return startServer(port, routesOfLog(log, pageQuery, prices))
}

/** `pageQuery` is the part of the page's address that opens the log. */
export function routesOfLog(log: NamedLog, pageQuery: string, prices: LoadedPrices): FindRoute {
  const routes = pageRoutes({}, prices)
  routes.set('/index.html', { redirect: `page/?${pageQuery}` })
  return withLogRoutes(routes, {
    locationOf: number => (number === 0 ? log.location() : undefined),
    sessionWithRelatives: async number => (number === 0 ? log.session() : undefined),
    cacheFile: () => log.cacheFile,
  })
}

/** Returns the address of the server. */
async function serveTable(
  folders: LogFolders,
  { port, narrowing }: CommandOptions,
  prices: LoadedPrices,
): Promise<string> {
  const table = new SessionTable(folders, narrowing, prices)
  const routes = pageRoutes({ sessions: '../sessions' }, prices)
  routes.set('/index.html', { redirect: 'page/' })
  routes.set('/sessions', { json: query => table.changesAfter(wholeNumberIn(query, 'after')) })
  routes.set('/sessions/search', { lines: query => searchTable(table, query) })
  routes.set('/sessions/profiles', {
    lines: query => table.profiles(wholeNumberIn(query, 'after'), wholeNumberIn(query, 'until')),
  })
  const findRoute = withLogRoutes(routes, {
    locationOf(number) {
      const session = table.session(number)
      if (!session) return undefined
      const [ownLog] = useAndFree(session, locationsOf)
      return ownLog
    },
    sessionWithRelatives: number => table.sessionWithRelatives(number),
    cacheFile: () => folders.cacheFile,
  })
  const root = await startServer(port, findRoute)
  const newest = table.start(PRINTED_SESSIONS)
  printSessionLinks(newest, root)
  return root
}

function withLogRoutes(routes: Routes, sessions: ServedSessions): FindRoute {
  const logRoutes = new LogRoutes(sessions)
  return path => routes.get(path) ?? logRoutes.find(path)
}

/** The page's files and the prices. The page is told of `addresses`, by name, in its `<meta>` tags. */
function pageRoutes(addresses: Record<string, string>, prices: LoadedPrices): Routes {
  const routes: Routes = new Map()
  const meta: Record<string, string> = { command: '', ...addresses }
  if (prices.content) {
    routes.set('/prices.json', { content: prices.content })
    meta.prices = '../prices.json'
  }
  for (const [name, file] of readPage()) {
    const content = name === 'index.html' ? withMetaTags(String(file), meta) : file
    routes.set(`/page/${name}`, { content })
  }
  return routes
}

function withMetaTags(html: string, meta: Record<string, string>): string {
  const tags = Object.entries(meta).map(([name, content]) => `<meta name="sublane-${name}" content="${content}">`)
  return html.replace('</head>', `${tags.join('')}</head>`)
}

function searchTable(table: SessionTable, query: URLSearchParams): AsyncIterable<string> {
  const text = query.get('q') ?? ''
  const language = query.get('lang') ?? 'en'
  return table.search(text, language, wholeNumberIn(query, 'after'), wholeNumberIn(query, 'until'))
}

/** 0 if the parameter is missing, negative or not a number. */
function wholeNumberIn(query: URLSearchParams, name: string): number {
  const number = Math.trunc(Number(query.get(name)))
  return number > 0 ? number : 0
}

function printSessionLinks(links: SessionLink[], root: string): void {
  for (const { modified, title, pageQuery } of links) {
    const time = formatLocalMinute(new Date(modified ?? 0))
    print(`${time}  ${printable(title)}\n  ${root}page/?${pageQuery}\n`)
  }
  if (links.length < PRINTED_SESSIONS) print('\n')
  else print(say('\nThese are the last written. The page lists all.\n', '\n以上是最近写入的会话，页面中列有全部。\n'))
}

/** Local time, as `2026-03-01 14:05`. */
function formatLocalMinute(date: Date): string {
  const shifted = new Date(date.getTime() - date.getTimezoneOffset() * MILLISECONDS_PER_MINUTE)
  const isoMinute = shifted.toISOString().slice(0, 'YYYY-MM-DDTHH:MM'.length)
  return isoMinute.replace('T', ' ')
}
