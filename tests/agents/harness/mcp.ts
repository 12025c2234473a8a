// An MCP server with one tool, `nap`, for the agents that take their tools that way.

import type { ServerResponse } from 'node:http'
import { type Nap, NAP_SCHEMA, nap } from './work.js'

export interface Message {
  id?: number | string
  method: string
  params: { protocolVersion: string; arguments: Nap }
}

async function result(home: string, { method, params }: Message, signal: AbortSignal): Promise<object> {
  switch (method) {
    case 'initialize':
      return {
        protocolVersion: params.protocolVersion,
        capabilities: { tools: {} },
        serverInfo: { name: 'lab', version: '1' },
      }
    case 'tools/list':
      return {
        tools: [{ name: 'nap', description: 'Sleeps.', inputSchema: NAP_SCHEMA, annotations: { readOnlyHint: true } }],
      }
    case 'tools/call':
      return { content: [{ type: 'text', text: await nap(home, params.arguments, signal) }] }
    default:
      return {}
  }
}

export async function serveMcp(home: string, message: Message, response: ServerResponse): Promise<void> {
  if (message.id === undefined) return void response.writeHead(202).end()
  const caller = new AbortController()
  response.on('close', () => caller.abort())
  try {
    const body = JSON.stringify({ jsonrpc: '2.0', id: message.id, result: await result(home, message, caller.signal) })
    response.writeHead(200, { 'content-type': 'application/json' }).end(body)
  } catch (error) {
    if (!caller.signal.aborted) throw error
  }
}
