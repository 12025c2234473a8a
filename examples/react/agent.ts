// Stands in for an agent: plays a log as server-sent events, as if it were happening now.

import { readFileSync } from 'node:fs'
import type { IncomingMessage, ServerResponse } from 'node:http'
import { setTimeout as sleep } from 'node:timers/promises'

const log = readFileSync(new URL('run.jsonl', import.meta.url), 'utf8')
const lines = log.trim().split('\n')
const events = lines.map(line => JSON.parse(line) as { time?: number })
const recordedStart = events.find(event => event.time)?.time ?? 0

export async function streamEvents(request: IncomingMessage, response: ServerResponse): Promise<void> {
  // A client that reconnects gets the same run from its start. Sublane skips the events that it has seen.
  const start = Number(request.headers['last-event-id']) || Date.now()
  response.writeHead(200, { 'content-type': 'text/event-stream', 'cache-control': 'no-store' })
  for (const event of events) {
    const time = event.time ? start + (event.time - recordedStart) : event.time
    const delay = time ? time - Date.now() : 0
    await sleep(Math.max(delay, 0))
    if (response.destroyed) return
    response.write(`id: ${start}\ndata: ${JSON.stringify({ ...event, time })}\n\n`)
  }
  response.end('event: end\ndata:\n\n')
}
