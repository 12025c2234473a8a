// Serves the page and the listed logs on loopback. A request only ever picks from a table that the command fills.

import { randomBytes } from 'node:crypto'
import { once } from 'node:events'
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { extname } from 'node:path'
import { pipeline } from 'node:stream/promises'
import { admit } from './guard.js'
import { sendLog } from './send-log.js'
import { causeOf, codeOf, Refusal, say } from './words.js'

const HOST = '127.0.0.1'

const HEADERS = {
  'content-security-policy':
    "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  'cross-origin-resource-policy': 'same-origin',
  'cross-origin-opener-policy': 'same-origin',
  'referrer-policy': 'no-referrer',
  'x-content-type-options': 'nosniff',
  'cache-control': 'no-store',
}

const TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.svg': 'image/svg+xml',
  '.wasm': 'application/wasm',
}

export type Route =
  | { content: string | Buffer }
  | { log: string; relatives?: string }
  | { json: (query: URLSearchParams) => string }
  | { lines: (query: URLSearchParams) => AsyncIterable<string> }
  | { redirect: string }

export interface Server {
  /** The address with its token. It ends in a slash. */
  root: string
  /** By path after the token. A path that ends in a slash means its `index.html`. */
  routes: Map<string, Route>
}

function refuse(response: ServerResponse, status: number, reason: string): void {
  response.writeHead(status, { 'content-type': 'text/plain; charset=utf-8' }).end(`${reason}\n`)
}

async function answer(request: IncomingMessage, response: ServerResponse, token: string, routes: Server['routes']) {
  for (const [name, value] of Object.entries(HEADERS)) response.setHeader(name, value)
  const path = admit(request, token)?.replace(/\/$/, '/index.html')
  if (path === undefined) {
    return refuse(response, 403, say('Open the address that sublane printed. It is new on each run.', '请打开 sublane 输出的地址。每次运行的地址都不同。'))
  }
  if (request.method !== 'GET' && request.method !== 'HEAD') {
    return refuse(response.setHeader('allow', 'GET, HEAD'), 405, say('This server only reads.', '此服务器只读。'))
  }
  const route = path === '' ? { redirect: `/${token}/` } : routes.get(path)
  if (!route) return refuse(response, 404, say('There is nothing at this address.', '此地址没有内容。'))
  const query = new URLSearchParams(request.url?.split('?')[1])
  if ('json' in route) return void response.setHeader('content-type', 'application/json').end(route.json(query))
  if ('lines' in route) return pipeline(route.lines(query), response.setHeader('content-type', 'application/x-ndjson'))
  if ('relatives' in route) response.setHeader('sublane-relatives', route.relatives ?? '')
  if ('log' in route) return sendLog(request, response, route.log)
  if ('redirect' in route) return void response.writeHead(302, { location: route.redirect }).end()
  response.setHeader('content-type', TYPES[extname(path)] ?? 'application/octet-stream').end(route.content)
}

export async function startServer(port: number): Promise<Server> {
  const [token, routes] = [randomBytes(16).toString('hex'), new Map<string, Route>()]
  const server = createServer((request, response) => {
    answer(request, response, token, routes).catch((error: unknown) => {
      if (response.headersSent) response.destroy()
      else refuse(response, 404, causeOf(error))
    })
  })
  try {
    await once(server.listen(port, HOST), 'listening')
  } catch (error) {
    const cause = codeOf(error) === 'EADDRINUSE' ? say('It is in use.', '端口已被占用。') : causeOf(error)
    throw new Refusal(say(`Port ${port}: ${cause} Choose another with --port.`, `端口 ${port}：${cause}请用 --port 另选一个。`))
  }
  return { root: `http://${HOST}:${(server.address() as AddressInfo).port}/${token}/`, routes }
}
