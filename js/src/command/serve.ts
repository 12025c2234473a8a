// The default action: show logs in the browser.

import { openBrowser } from './browser.js'
import { type Log, titleAt } from './find.js'
import { LIST_STYLES, listPage, listText } from './list.js'
import type { Options } from './options.js'
import { readPage } from './page.js'
import { reportOf } from './report.js'
import { startServer } from './server.js'
import { say } from './words.js'

/** A file up to this size is read first, so that a wrong one is refused in the terminal. The page judges the rest. */
const CHECKED_BYTES = 4 << 20
/** An archive or a JSON document is written once, and cannot be read from its middle. */
const NEVER_GROWS = /\.(zip|json)(\.gz)?$/i

const pageOf = ({ path }: Log, index: number) => `page/?src=../logs/${index}${NEVER_GROWS.test(path) ? '' : '&follow=1'}`

/** Serves one log, or a list of them, until the process is stopped. */
export async function serve(target: Log | Log[], { port, opensBrowser }: Options): Promise<void> {
  if (!Array.isArray(target) && target.bytes <= CHECKED_BYTES) await reportOf(target)
  const page = readPage()
  const { root, routes } = await startServer(port)
  for (const [name, content] of page) routes.set(`/page/${name}`, { content })
  for (const [index, { path }] of [target].flat().entries()) routes.set(`/logs/${index}`, { log: path })
  if (Array.isArray(target)) {
    const entries = target.map((log, index) => ({ ...log, title: titleAt(log.path), address: root + pageOf(log, index) }))
    routes.set('/index.html', { content: listPage(entries) }).set('/list.css', { content: LIST_STYLES })
    process.stdout.write(`${listText(entries)}\n`)
  } else {
    routes.set('/index.html', { redirect: pageOf(target, 0) })
  }
  process.stdout.write(say(`Sublane is at ${root}\nPress Ctrl+C to stop.\n`, `Sublane 地址：${root}\n按 Ctrl+C 停止。\n`))
  if (opensBrowser) openBrowser(root)
}
