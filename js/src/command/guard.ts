// Decides whether a request comes from the command's own page.

import { timingSafeEqual } from 'node:crypto'
import type { IncomingMessage } from 'node:http'

const DEFAULT_HTTP_PORT = 80

/** The path after the token, or undefined if the request is refused. */
export function pathIfAllowed(request: IncomingMessage, token: string): string | undefined {
  const [path = ''] = (request.url ?? '').split('?')
  const isAllowed = startsWithToken(path, token) && hasOwnHost(request) && isFromOwnPage(request)
  return isAllowed ? path.slice(`/${token}`.length) : undefined
}

function startsWithToken(path: string, token: string): boolean {
  const expected = Buffer.from(`/${token}/`)
  const actual = Buffer.from(`${path}/`).subarray(0, expected.length)
  return actual.length === expected.length && timingSafeEqual(actual, expected)
}

/** A site that points its own name at the loopback still sends that name. */
function hasOwnHost({ headers, socket }: IncomingMessage): boolean {
  const match = /^(?:127\.0\.0\.1|localhost)(?::(\d+))?$/i.exec(headers.host ?? '')
  if (!match) return false
  const port = Number(match[1] ?? DEFAULT_HTTP_PORT)
  return port === socket.localPort
}

function isFromOwnPage({ headers }: IncomingMessage): boolean {
  if (headers.origin !== undefined && headers.origin !== `http://${headers.host}`) return false
  // Following a link, as from a terminal in a browser, shows the other site nothing.
  const isLink = headers['sec-fetch-mode'] === 'navigate' && headers['sec-fetch-dest'] === 'document'
  const site = String(headers['sec-fetch-site'] ?? 'none')
  return isLink || site === 'none' || site === 'same-origin'
}
