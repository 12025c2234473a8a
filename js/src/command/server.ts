// Serves the page and the listed logs on loopback. A request only ever picks from a table that the command fills.

import { randomBytes } from 'node:crypto'
import { once } from 'node:events'
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { extname } from 'node:path'
import { pipeline } from 'node:stream/promises'
import type { Location } from './engine-types.js'
import { causeOf, codeOf, UserError } from './errors.js'
import { pathIfAllowed } from './guard.js'
import { say } from './language.js'
import { sendLog } from './send-log.js'

const HOST = '127.0.0.1'
const TOKEN_BYTES = 16

const COMMON_HEADERS = {
  'content-security-policy':
    "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  'cross-origin-resource-policy': 'same-origin',
  'cross-origin-opener-policy': 'same-origin',
  'referrer-policy': 'no-referrer',
  'x-content-type-options': 'nosniff',
  'cache-control': 'no-store',
}

const CONTENT_TYPES: Record<string, string> = {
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

/** Finds the route for the path after the token. For a path that ends in a slash, it is given that `index.html`. */
export type FindRoute = (path: string) => Route | undefined

type Handler = (request: IncomingMessage, response: ServerResponse, token: string) => void

/** Returns the address with its token, which ends in a slash. */
export function startServer(port: number, findRoute: FindRoute): Promise<string> {
  return listenBehindToken(port, (request, response, token) => {
    answer(request, response, token, findRoute).catch((error: unknown) => {
      if (response.headersSent) response.destroy()
      else refuse(response, 404, causeOf(error))
    })
  })
}

/** Like `startServer`, for a handler that checks the token itself. */
export async function listenBehindToken(port: number, handle: Handler): Promise<string> {
  const token = randomBytes(TOKEN_BYTES).toString('hex')
  const server = createServer((request, response) => handle(request, response, token))
  try {
    server.listen(port, HOST)
    await once(server, 'listening')
  } catch (error) {
    throw portError(port, error)
  }
  const address = server.address() as AddressInfo
  return `http://${HOST}:${address.port}/${token}/`
}

function portError(port: number, error: unknown): UserError {
  const cause = codeOf(error) === 'EADDRINUSE' ? say('It is in use.', '端口已被占用。') : causeOf(error)
  return new UserError(
    say(`Port ${port}: ${cause} Choose another with --port.`, `端口 ${port}：${cause}请用 --port 另选一个。`),
  )
}

async function answer(
  request: IncomingMessage,
  response: ServerResponse,
  token: string,
  findRoute: FindRoute,
): Promise<void> {
  setHeaders(response, COMMON_HEADERS)
  const requestedPath = pathIfAllowed(request, token)
  if (requestedPath === undefined) {
    const reason = say(
      'Open the address that sublane printed. It is new on each run.',
      '请打开 sublane 输出的地址。每次运行的地址都不同。',
    )
    refuse(response, 403, reason)
    return
  }
  if (request.method !== 'GET' && request.method !== 'HEAD') {
    response.setHeader('allow', 'GET, HEAD')
    refuse(response, 405, say('This server only reads.', '此服务器只读。'))
    return
  }
  const path = requestedPath.endsWith('/') ? `${requestedPath}index.html` : requestedPath
  const route = path === '' ? { redirect: `/${token}/` } : findRoute(path)
  if (!route) {
    refuse(response, 404, say('There is nothing at this address.', '此地址没有内容。'))
    return
  }
  await sendRoute(request, response, path, route)
}

async function sendRoute(
  request: IncomingMessage,
  response: ServerResponse,
  path: string,
  route: Route,
): Promise<void> {
  const query = new URLSearchParams(request.url?.split('?')[1])
  if ('json' in route) {
    const json = await route.json(query)
    response.setHeader('content-type', 'application/json')
    response.end(json)
  } else if ('lines' in route) {
    const lines = route.lines(query)
    response.setHeader('content-type', 'application/x-ndjson')
    await pipeline(lines, response)
  } else if ('log' in route) {
    setHeaders(response, route.headers)
    await sendLog(request, response, route.log)
  } else if ('redirect' in route) {
    response.writeHead(302, { location: route.redirect })
    response.end()
  } else {
    response.setHeader('content-type', CONTENT_TYPES[extname(path)] ?? 'application/octet-stream')
    response.end(route.content)
  }
}

function setHeaders(response: ServerResponse, headers: Record<string, string>): void {
  for (const [name, value] of Object.entries(headers)) response.setHeader(name, value)
}

function refuse(response: ServerResponse, status: number, reason: string): void {
  response.writeHead(status, { 'content-type': 'text/plain; charset=utf-8' })
  response.end(`${reason}\n`)
}
