// Sends a log as it is now, whole or in part.

import { constants, type FileHandle, open } from 'node:fs/promises'
import type { IncomingMessage, ServerResponse } from 'node:http'
import { pipeline } from 'node:stream/promises'
import { storedSessionAt } from './database.js'
import type { Location } from './engine-types.js'
import { pipedLogAt } from './pipe.js'
import { holdsDatabasePages } from './sqlite.js'

const READ_BUFFER_BYTES = 1024 * 1024

/** Both ends are included, as in HTTP. */
interface ByteRange {
  first: number
  last: number
}

export async function sendLog(request: IncomingMessage, response: ServerResponse, location: Location): Promise<void> {
  const pipedLog = pipedLogAt(location.path)
  const session = storedSessionAt(location.path)
  if (pipedLog) sendFromMemory(request, response, pipedLog.content, pipedLog.modified)
  else if (session) sendFromMemory(request, response, session.text(), session.modified)
  else await sendFile(request, response, location)
}

function sendFromMemory(request: IncomingMessage, response: ServerResponse, log: Buffer, modified: number): void {
  const range = sendHead(request, response, log.length, `${log.length}-${modified}`)
  if (range) response.end(log.subarray(range.first, range.last + 1))
}

async function sendFile(request: IncomingMessage, response: ServerResponse, location: Location): Promise<void> {
  const { path, inArchive } = location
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
    const version = `${stats.ino}-${stats.size}-${stats.mtimeMs}`
    const range = sendHead(request, response, size, version)
    if (range) await sendBytes(file, { first: offset + range.first, last: offset + range.last }, response)
  } finally {
    await file.close()
  }
}

async function sendBytes(file: FileHandle, { first, last }: ByteRange, response: ServerResponse): Promise<void> {
  const content = file.createReadStream({ start: first, end: last, autoClose: false, highWaterMark: READ_BUFFER_BYTES })
  await pipeline(content, response, { end: false })
  // If the file shrank meanwhile, the browser would wait for the rest for ever.
  const isComplete = content.bytesRead > last - first
  if (isComplete) response.end()
  else response.destroy()
}

/** Writes the status and headers, and returns the bytes to send. If there are none, it ends the response. */
function sendHead(
  request: IncomingMessage,
  response: ServerResponse,
  size: number,
  version: string,
): ByteRange | undefined {
  const requested = requestedRange(request.headers.range, size)
  const { first, last } = requested ?? { first: 0, last: size - 1 }
  const isEmpty = first > last
  if (requested && isEmpty) {
    response.writeHead(416, { 'content-range': `bytes */${size}` })
    response.end()
    return undefined
  }
  if (requested) response.setHeader('content-range', `bytes ${first}-${last}/${size}`)
  response.writeHead(requested ? 206 : 200, {
    'content-type': 'application/octet-stream',
    'content-length': last + 1 - first,
    'accept-ranges': 'bytes',
    etag: `"${version}"`,
  })
  if (request.method === 'HEAD' || isEmpty) {
    response.end()
    return undefined
  }
  return { first, last }
}

/** Reads `bytes=A-B`, `bytes=A-` and `bytes=-COUNT`. Any other form of range is ignored, which HTTP allows. */
function requestedRange(header: string | undefined, size: number): ByteRange | undefined {
  const [, from, to] = /^bytes=(\d*)-(\d*)$/.exec(header ?? '') ?? []
  const lastByte = size - 1
  if (from && to) return { first: Number(from), last: Math.min(Number(to), lastByte) }
  if (from) return { first: Number(from), last: lastByte }
  if (to) return { first: Math.max(size - Number(to), 0), last: lastByte }
  return undefined
}
