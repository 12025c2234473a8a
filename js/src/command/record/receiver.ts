// Receives OTLP over HTTP on loopback, behind a random path. No header is kept.

import type { IncomingMessage } from 'node:http'
import { gunzipSync } from 'node:zlib'
import { otlpJsonLine } from '../engine.js'
import { causeOf, codeOf } from '../errors.js'
import { pathIfAllowed } from '../guard.js'
import { say } from '../language.js'
import { listenBehindToken } from '../server.js'

const LARGEST_REQUEST_MEBIBYTES = 32
const LARGEST_REQUEST_BYTES = LARGEST_REQUEST_MEBIBYTES * 1024 * 1024
const PROTOBUF = 'application/x-protobuf'
const TRACES_PATH = '/v1/traces'
const LOGS_PATH = '/v1/logs'
const METRICS_PATH = '/v1/metrics'

export interface Listener {
  /** Is given a request of traces or of logs, as JSON. It throws if that is not OTLP. */
  onRequest(json: string): void
  onRefusal(cause: string): void
}

class TooLargeError extends Error {
  constructor() {
    super(say(`It is over ${LARGEST_REQUEST_MEBIBYTES} MiB.`, `它超过了 ${LARGEST_REQUEST_MEBIBYTES} MiB。`))
  }
}

/** Returns the receiver's address, with no slash at its end. */
export async function startReceiver(listener: Listener): Promise<string> {
  const address = await listenBehindToken(0, async (request, response, token) => {
    const status = await receive(request, pathIfAllowed(request, token), listener)
    const isProtobuf = isOfProtobuf(request)
    response.writeHead(status, { 'content-type': isProtobuf ? PROTOBUF : 'application/json' })
    response.end(isProtobuf ? '' : '{}')
  })
  return address.slice(0, -1)
}

/** Returns the status to answer with. A sender does not try again after any of these. */
async function receive(request: IncomingMessage, path: string | undefined, listener: Listener): Promise<number> {
  if (path === undefined) return 403
  const isKnownPath = [TRACES_PATH, LOGS_PATH, METRICS_PATH].includes(path)
  if (!isKnownPath || request.method !== 'POST') {
    listener.onRefusal(say(`It is not a POST to ${TRACES_PATH}.`, `它不是发往 ${TRACES_PATH} 的 POST 请求。`))
    return isKnownPath ? 405 : 404
  }
  const isProtobuf = isOfProtobuf(request)
  // The only logs that hold times are those of agents that are asked for JSON.
  if (path === METRICS_PATH || (path === LOGS_PATH && isProtobuf)) return 200
  try {
    const body = await readBody(request)
    listener.onRequest(new TextDecoder().decode(isProtobuf ? otlpJsonLine(body) : body))
    return 200
  } catch (error) {
    listener.onRefusal(causeOf(error))
    return error instanceof TooLargeError ? 413 : 400
  }
}

function isOfProtobuf({ headers }: IncomingMessage): boolean {
  return /protobuf/i.test(headers['content-type'] ?? '')
}

async function readBody(request: IncomingMessage): Promise<Buffer> {
  const pieces: Buffer[] = []
  let length = 0
  for await (const piece of request.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
    length += piece.length
    if (length > LARGEST_REQUEST_BYTES) break
    pieces.push(piece)
  }
  request.resume()
  if (length > LARGEST_REQUEST_BYTES) throw new TooLargeError()
  const body = Buffer.concat(pieces)
  return request.headers['content-encoding'] === 'gzip' ? unpacked(body) : body
}

function unpacked(body: Buffer): Buffer {
  try {
    return gunzipSync(body, { maxOutputLength: LARGEST_REQUEST_BYTES })
  } catch (error) {
    throw codeOf(error) === 'ERR_BUFFER_TOO_LARGE' ? new TooLargeError() : error
  }
}
