// Decides whether a request comes from the command's own page.

import { timingSafeEqual } from 'node:crypto'
import type { IncomingMessage } from 'node:http'

/** A site that points its own name at the loopback still sends that name. */
function hasOwnHost({ headers, socket }: IncomingMessage): boolean {
  const match = /^(?:127\.0\.0\.1|localhost)(?::(\d+))?$/i.exec(headers.host ?? '')
  return match !== null && Number(match[1] ?? 80) === socket.localPort
}

function isFromOwnPage({ headers }: IncomingMessage): boolean {
  if (headers.origin !== undefined && headers.origin !== `http://${headers.host}`) return false
  // Following a link, as from a terminal in a browser, shows the other site nothing.
  const isLink = headers['sec-fetch-mode'] === 'navigate' && headers['sec-fetch-dest'] === 'document'
  return isLink || ['none', 'same-origin'].includes(String(headers['sec-fetch-site'] ?? 'none'))
}

/** The path after the token, or undefined if the request is refused. */
export function admit(request: IncomingMessage, token: string): string | undefined {
  const [path = ''] = (request.url ?? '').split('?')
  const expected = Buffer.from(`/${token}/`)
  const given = Buffer.from(`${path}/`).subarray(0, expected.length)
  const hasToken = given.length === expected.length && timingSafeEqual(given, expected)
  return hasToken && hasOwnHost(request) && isFromOwnPage(request) ? path.slice(expected.length - 1) : undefined
}
