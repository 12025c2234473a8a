// A static server on loopback, under the strict content policy that the product must work with.

import { once } from 'node:events'
import { readFile } from 'node:fs/promises'
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { extname, join } from 'node:path'

const POLICY = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'"

const TYPES: Record<string, string> = {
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

function send(request: IncomingMessage, response: ServerResponse, body: Uint8Array): void {
  const range = /^bytes=(\d+)-(\d*)$|^bytes=-(\d+)$/.exec(request.headers.range ?? '')
  response.setHeader('accept-ranges', 'bytes')
  if (!range) return void response.end(body)
  const [, from, to, suffix] = range
  const start = suffix ? Math.max(body.length - Number(suffix), 0) : Number(from)
  const end = Math.min(to ? Number(to) : Infinity, body.length - 1)
  if (start > end) return void response.writeHead(416, { 'content-range': `bytes */${body.length}` }).end()
  response.statusCode = 206
  response.setHeader('content-range', `bytes ${start}-${end}/${body.length}`).end(body.subarray(start, end + 1))
}

export async function serve(folder: string): Promise<Server> {
  const files: Server['files'] = new Map()
  const server = createServer(async (request, response) => {
    // Parsing as a URL resolves any `..`, so the path stays inside the folder.
    const { pathname } = new URL(request.url ?? '/', 'http://127.0.0.1')
    const path = pathname === '/' ? '/index.html' : pathname
    const content = files.get(path) ?? (await readFile(join(folder, path)).catch(() => undefined))
    response.setHeader('content-security-policy', POLICY).setHeader('cache-control', 'no-store')
    if (typeof content === 'function') return content(request, response)
    // The browser asks for an icon unbidden, and logs an error if there is none.
    if (content === undefined) return response.writeHead(path === '/favicon.ico' ? 204 : 404).end()
    response.setHeader('content-type', TYPES[extname(path)] ?? 'application/octet-stream')
    send(request, response, typeof content === 'string' ? Buffer.from(content) : content)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  return {
    origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    files,
    close: () => server.close().closeAllConnections(),
  }
}
