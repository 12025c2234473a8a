// The default action: show logs in the browser.

import { dirname, relative } from 'node:path'
import { openBrowser } from './browser.js'
import { Family, titleOf, withLog } from './family.js'
import type { Log } from './find.js'
import { LIST_STYLES, listPage, listText } from './list.js'
import type { Options } from './options.js'
import { readPage } from './page.js'
import { type Server, startServer } from './server.js'
import { say } from './words.js'

/** A file up to this size is read first, so that a wrong one is refused in the terminal. The page judges the rest. */
const CHECKED_BYTES = 4 << 20
/** An archive or a JSON document is written once, and cannot be read from its middle. */
const NEVER_GROWS = /\.(zip|json)(\.gz)?$/i

const pageOf = ({ path }: Log, index: number) => `page/?src=../logs/${index}${NEVER_GROWS.test(path) ? '' : '&follow=1'}`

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
  routes.set(`/logs/${index}`, { log: log.path, relatives: `${index}/relatives` }).set(`/logs/${index}/relatives`, { json: list })
}

/** Serves one log, or a list of them, until the process is stopped. */
export async function serve(target: Log | Log[], { port, opensBrowser }: Options): Promise<void> {
  if (!Array.isArray(target) && target.bytes <= CHECKED_BYTES) withLog(target, () => undefined, { isAlone: true })
  const page = readPage()
  const { root, routes } = await startServer(port)
  for (const [name, content] of page) routes.set(`/page/${name}`, { content })
  for (const [index, log] of [target].flat().entries()) offerFamily(log, index, routes)
  if (Array.isArray(target)) {
    const entries = target.map((log, index) => ({ ...log, title: titleOf(log), address: root + pageOf(log, index) }))
    routes.set('/index.html', { content: listPage(entries) }).set('/list.css', { content: LIST_STYLES })
    process.stdout.write(`${listText(entries)}\n`)
  } else {
    routes.set('/index.html', { redirect: pageOf(target, 0) })
  }
  process.stdout.write(say(`Sublane is at ${root}\nPress Ctrl+C to stop.\n`, `Sublane 地址：${root}\n按 Ctrl+C 停止。\n`))
  if (opensBrowser) openBrowser(root)
}
