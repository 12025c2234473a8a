// An MCP server with one tool, `nap`, for the agents that take their tools that way.

import type { ServerResponse } from 'node:http'
import { type Nap, NAP_SCHEMA, nap } from './work.js'

export interface McpMessage {
  id?: number | string
  method: string
  params: { protocolVersion: string; arguments: Nap }
}

async function resultOf(home: string, { method, params }: McpMessage, signal: AbortSignal): Promise<object> {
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
    case 'tools/call': {
      const text = await nap(home, params.arguments, signal)
      return { content: [{ type: 'text', text }] }
    }
    default:
      return {}
  }
}

export async function serveMcp(home: string, message: McpMessage, response: ServerResponse): Promise<void> {
  const isNotification = message.id === undefined
  if (isNotification) {
    response.writeHead(202).end()
    return
  }
  const disconnection = new AbortController()
  response.on('close', () => disconnection.abort())
  try {
    const result = await resultOf(home, message, disconnection.signal)
    const body = JSON.stringify({ jsonrpc: '2.0', id: message.id, result })
    response.writeHead(200, { 'content-type': 'application/json' }).end(body)
  } catch (error) {
    if (!disconnection.signal.aborted) throw error
  }
}
