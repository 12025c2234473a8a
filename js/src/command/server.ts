// Serves the page and the listed logs on loopback. A request only ever picks from a table that the command fills.

import { randomBytes } from 'node:crypto'
import { once } from 'node:events'
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { extname } from 'node:path'
import { pipeline } from 'node:stream/promises'
import type { Location } from './engine-types.js'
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
  | { log: Location; headers: Record<string, string> }
  | { json: (query: URLSearchParams) => string | Promise<string> }
  | { lines: (query: URLSearchParams) => AsyncIterable<string> }
  | { redirect: string }

/** It is given the path after the token. A path that ends in a slash means its `index.html`. */
type FindRoute = (path: string) => Route | undefined

function refuse(response: ServerResponse, status: number, reason: string): void {
  response.writeHead(status, { 'content-type': 'text/plain; charset=utf-8' }).end(`${reason}\n`)
}

async function answer(request: IncomingMessage, response: ServerResponse, token: string, findRoute: FindRoute) {
  for (const [name, value] of Object.entries(HEADERS)) response.setHeader(name, value)
  const path = admit(request, token)?.replace(/\/$/, '/index.html')
  if (path === undefined) {
    return refuse(
      response,
      403,
      say(
        'Open the address that sublane printed. It is new on each run.',
        '请打开 sublane 输出的地址。每次运行的地址都不同。',
      ),
    )
  }
  if (request.method !== 'GET' && request.method !== 'HEAD') {
    return refuse(response.setHeader('allow', 'GET, HEAD'), 405, say('This server only reads.', '此服务器只读。'))
  }
  const route = path === '' ? { redirect: `/${token}/` } : findRoute(path)
  if (!route) return refuse(response, 404, say('There is nothing at this address.', '此地址没有内容。'))
  const query = new URLSearchParams(request.url?.split('?')[1])
  if ('json' in route) {
    const json = await route.json(query)
    return void response.setHeader('content-type', 'application/json').end(json)
  }
  if ('lines' in route) return pipeline(route.lines(query), response.setHeader('content-type', 'application/x-ndjson'))
  if ('log' in route) {
    for (const [name, value] of Object.entries(route.headers)) response.setHeader(name, value)
    return sendLog(request, response, route.log)
  }
  if ('redirect' in route) return void response.writeHead(302, { location: route.redirect }).end()
  response.setHeader('content-type', TYPES[extname(path)] ?? 'application/octet-stream').end(route.content)
}

/** Returns the address with its token, which ends in a slash. */
export async function startServer(port: number, findRoute: FindRoute): Promise<string> {
  const token = randomBytes(16).toString('hex')
  const server = createServer((request, response) => {
    answer(request, response, token, findRoute).catch((error: unknown) => {
      if (response.headersSent) response.destroy()
      else refuse(response, 404, causeOf(error))
    })
  })
  try {
    await once(server.listen(port, HOST), 'listening')
  } catch (error) {
    const cause = codeOf(error) === 'EADDRINUSE' ? say('It is in use.', '端口已被占用。') : causeOf(error)
    throw new Refusal(
      say(`Port ${port}: ${cause} Choose another with --port.`, `端口 ${port}：${cause}请用 --port 另选一个。`),
    )
  }
  return `http://${HOST}:${(server.address() as AddressInfo).port}/${token}/`
}
