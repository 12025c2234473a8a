// The services and events of dsh that the Node half uses.

import type { ChildHeader } from '../protocol.js'
import { type Context, requireService } from './context.js'

/** A tool call that dsh is about to run. */
export interface Execution {
  callId: string
  agent?: { id: string }
}

type SessionHeader = ChildHeader & { parentSession?: string; origin?: string }

interface HomePathService {
  (...segments: string[]): string
  call: unknown
}

interface SessionListService {
  list(): Promise<(SessionHeader | { header: SessionHeader })[]>
}

export function homePath(context: Context, ...segments: string[]): string {
  const dshHomePath = requireService<HomePathService>(context, 'dshHomePath', 'call')
  return dshHomePath(...segments)
}

export function aroundEachCall(context: Context, wrap: (execution: Execution, next: () => unknown) => unknown): void {
  context.on('tools/execute', wrap)
}

/** dsh also announces a child that it only resumes. */
export function onEachChild(
  context: Context,
  listener: (parentId: string, child: ChildHeader) => void,
  warn: (problem: unknown) => void,
): void {
  context.on('session/created', (session: { header: SessionHeader }) => {
    try {
      const parentId = subagentParentOf(session.header)
      if (parentId !== undefined) listener(parentId, childHeaderOf(session.header))
    } catch (error) {
      // dsh does not create the session if a listener throws.
      warn(error)
    }
  })
}

export async function headersOfChildren(context: Context, parentId: string): Promise<ChildHeader[]> {
  // A new session is in memory before it is on disk.
  const inMemory = requireService<SessionListService>(context, 'sessions', 'list')
  const onDisk = requireService<SessionListService>(context, 'sessionPersistence', 'list')
  const lists = await Promise.all([inMemory.list(), onDisk.list()])
  const headers = lists.flat().map(entry => ('header' in entry ? entry.header : entry))
  const children = headers.filter(header => subagentParentOf(header) === parentId)
  return children.map(childHeaderOf)
}

/** Undefined for a person's fork, which has a parent too, but no origin. */
function subagentParentOf(header: SessionHeader): string | undefined {
  return header.origin === 'subagent' ? header.parentSession : undefined
}

function childHeaderOf({ id, createdAt, seedLength, isSeeded }: SessionHeader): ChildHeader {
  return { id, createdAt, seedLength, isSeeded }
}
