// Sends a log as it is now, whole or in part.

import { constants, open } from 'node:fs/promises'
import type { IncomingMessage, ServerResponse } from 'node:http'
import { pipeline } from 'node:stream/promises'
import { type StoredSession, storedSessionAt } from './database.js'
import type { Location } from './engine-types.js'
import { holdsDatabasePages } from './sqlite.js'

/** The first and last byte asked for. Any other form of range is ignored, which HTTP allows. */
function rangeOf(header: string | undefined, size: number): [number, number] | undefined {
  const [, from, to] = /^bytes=(\d*)-(\d*)$/.exec(header ?? '') ?? []
  if (from) return [Number(from), Math.min(to ? Number(to) : Infinity, size - 1)]
  return to ? [Math.max(size - Number(to), 0), size - 1] : undefined
}

/** Writes the status and headers. Gives the first and last byte to send, if there are any. */
function sendHead(
  request: IncomingMessage,
  response: ServerResponse,
  size: number,
  version: string,
): [number, number] | undefined {
  const range = rangeOf(request.headers.range, size)
  const [start, end] = range ?? [0, size - 1]
  if (range && start > end) return void response.writeHead(416, { 'content-range': `bytes */${size}` }).end()
  if (range) response.setHeader('content-range', `bytes ${start}-${end}/${size}`)
  response.writeHead(range ? 206 : 200, {
    'content-type': 'application/octet-stream',
    'content-length': end + 1 - start,
    'accept-ranges': 'bytes',
    etag: `"${version}"`,
  })
  if (request.method === 'HEAD' || start > end) return void response.end()
  return [start, end]
}

function sendStored(request: IncomingMessage, response: ServerResponse, session: StoredSession): void {
  const text = session.text()
  const range = sendHead(request, response, text.length, `${text.length}-${session.modified}`)
  if (range) response.end(text.subarray(range[0], range[1] + 1))
}

async function sendFile(
  request: IncomingMessage,
  response: ServerResponse,
  { path, inArchive }: Location,
): Promise<void> {
  // A database under a log's name would give away the credentials in it.
  if (holdsDatabasePages(path)) throw new Error('It is a database.')
  // A link or a pipe that has taken the log's place is not what was listed.
  const file = await open(inArchive?.archive ?? path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK)
  try {
    const stats = await file.stat()
    if (!stats.isFile()) throw new Error('It is no longer a file.')
    const offset = inArchive?.start ?? 0
    const size = (inArchive?.end ?? stats.size) - offset
    if (inArchive) response.setHeader('sublane-packing', inArchive.packing)
    const range = sendHead(request, response, size, `${stats.ino}-${stats.size}-${stats.mtimeMs}`)
    if (!range) return
    const [start, end] = range
    const content = file.createReadStream({
      start: offset + start,
      end: offset + end,
      autoClose: false,
      highWaterMark: 1 << 20,
    })
    await pipeline(content, response, { end: false })
    // If the file shrank meanwhile, the browser would wait for the rest for ever.
    if (content.bytesRead > end - start) response.end()
    else response.destroy()
  } finally {
    await file.close()
  }
}

export async function sendLog(request: IncomingMessage, response: ServerResponse, location: Location): Promise<void> {
  const session = storedSessionAt(location.path)
  if (session) sendStored(request, response, session)
  else await sendFile(request, response, location)
}
