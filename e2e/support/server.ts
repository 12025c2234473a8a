// A static server on loopback, under the strict content policy that the product must work with.

import { once } from 'node:events'
import { readFile } from 'node:fs/promises'
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { extname, join } from 'node:path'

const POLICY = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'"

const CONTENT_TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.svg': 'image/svg+xml',
  '.wasm': 'application/wasm',
}

export type Content = string | Uint8Array
export type Handler = (request: IncomingMessage, response: ServerResponse) => void

export interface Server {
  origin: string
  /** Served ahead of the folder, by path. A test may change them at any time. */
  files: Map<string, Content | Handler>
  close(): void
}

/** The offsets of the first and last bytes that a `Range` header asks for. Undefined if it names no single range. */
function parseRange(header: string, length: number): { first: number; last: number } | undefined {
  const match = /^bytes=(\d+)-(\d*)$|^bytes=-(\d+)$/.exec(header)
  if (!match) return undefined
  const [, from, to, suffixLength] = match
  const first = suffixLength ? Math.max(length - Number(suffixLength), 0) : Number(from)
  const last = to ? Math.min(Number(to), length - 1) : length - 1
  return { first, last }
}

function sendBytes(request: IncomingMessage, response: ServerResponse, body: Uint8Array): void {
  const range = parseRange(request.headers.range ?? '', body.length)
  response.setHeader('accept-ranges', 'bytes')
  if (!range) {
    response.end(body)
  } else if (range.first > range.last) {
    response.writeHead(416, { 'content-range': `bytes */${body.length}` }).end()
  } else {
    response.statusCode = 206
    response.setHeader('content-range', `bytes ${range.first}-${range.last}/${body.length}`)
    response.end(body.subarray(range.first, range.last + 1))
  }
}

function requestedPath(request: IncomingMessage): string {
  // Parsing as a URL resolves any `..`, so the path stays inside the folder.
  const { pathname } = new URL(request.url ?? '/', 'http://127.0.0.1')
  return pathname === '/' ? '/index.html' : pathname
}

function readIfPresent(path: string): Promise<Buffer | undefined> {
  return readFile(path).catch(() => undefined)
}

export async function serve(folder: string): Promise<Server> {
  const files: Server['files'] = new Map()
  const server = createServer(async (request, response) => {
    const path = requestedPath(request)
    const content = files.get(path) ?? (await readIfPresent(join(folder, path)))
    response.setHeader('content-security-policy', POLICY)
    response.setHeader('cache-control', 'no-store')
    if (typeof content === 'function') {
      content(request, response)
    } else if (content === undefined) {
      // The browser asks for an icon by itself, and logs an error if there is none.
      const status = path === '/favicon.ico' ? 204 : 404
      response.writeHead(status).end()
    } else {
      response.setHeader('content-type', CONTENT_TYPES[extname(path)] ?? 'application/octet-stream')
      sendBytes(request, response, typeof content === 'string' ? Buffer.from(content) : content)
    }
  })
  server.listen(0, '127.0.0.1')
  await once(server, 'listening')
  const { port } = server.address() as AddressInfo
  return {
    origin: `http://127.0.0.1:${port}`,
    files,
    close: () => {
      server.close()
      server.closeAllConnections()
    },
  }
}
