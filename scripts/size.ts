// Lists the page's download, and fails if it is over the limit.

import { download, DOWNLOAD_LIMIT, total } from './download.js'

const files = download(process.argv[2] ?? 'dist')
const grouped = (bytes: number) => bytes.toLocaleString('en')

for (const [name, bytes] of files) console.log(`${grouped(bytes).padStart(9)}  ${name}`)
console.log(`${grouped(total(files)).padStart(9)}  bytes in all, gzipped`)
if (total(files) > DOWNLOAD_LIMIT) {
  console.error(`That is over the limit of ${grouped(DOWNLOAD_LIMIT)}.`)
  process.exitCode = 1
}
