// Lists the page's download, and says how it stands to the limit.

import { download, DOWNLOAD_LIMIT, total } from './download.js'

/**
 * The page misses its limit: docs/performance.md shows what it is made of. So that an accident is still caught, the check
 * fails past its present size, with room for another Rust version. Delete this once the page is within the limit.
 */
const KNOWN_OVERRUN = 715_000

const files = download(process.argv[2] ?? 'dist')
const grouped = (bytes: number) => bytes.toLocaleString('en')
const overrun = total(files) - DOWNLOAD_LIMIT

for (const [name, bytes] of files) console.log(`${grouped(bytes).padStart(9)}  ${name}`)
console.log(`${grouped(total(files)).padStart(9)}  bytes in all, gzipped`)
if (overrun > 0)
  console.error(`Missed: the download is ${grouped(overrun)} bytes over the limit of ${grouped(DOWNLOAD_LIMIT)}.`)
if (overrun > KNOWN_OVERRUN) {
  console.error(`That is more than the known overrun of ${grouped(KNOWN_OVERRUN)}.`)
  process.exitCode = 1
}
