// The services and events of dsh that the Node half uses.

import { type Answers, type Header, messageOf } from '../protocol.js'
import { CHANNEL, type Context, type Reply, service } from './context.js'

export interface Execution {
  callId: string
  agent?: { id: string }
}

type SessionHeader = Header & { parentSession?: string; origin?: string }
export type Answerers = { [Name in keyof Answers]: (request: unknown) => Promise<Answers[Name]> }

export function homePath(context: Context, ...segments: string[]): string {
  return service<{ (...segments: string[]): string; call: unknown }>(context, 'dshHomePath', 'call')(...segments)
}

export function aroundEachCall(context: Context, wrap: (execution: Execution, next: () => unknown) => unknown): void {
  context.on('tools/execute', wrap)
}

/** A person's fork has a parent too, but no origin. */
const parentOf = (header: SessionHeader) => (header.origin === 'subagent' ? header.parentSession : undefined)
const essentials = ({ id, createdAt, seedLength, isSeeded }: SessionHeader): Header => ({
  id,
  createdAt,
  seedLength,
  isSeeded,
})

/** dsh also announces a child that it only resumes. */
export function onEachChild(
  context: Context,
  hear: (parentId: string, child: Header) => void,
  warn: (problem: unknown) => void,
): void {
  context.on('session/created', (session: { header: SessionHeader }) => {
    try {
      const parentId = parentOf(session.header)
      if (parentId !== undefined) hear(parentId, essentials(session.header))
    } catch (error) {
      // dsh does not create the session if a listener throws.
      warn(error)
    }
  })
}

export async function headersOfChildren(context: Context, parentId: string): Promise<Header[]> {
  type Listing = { list(): Promise<(SessionHeader | { header: SessionHeader })[]> }
  // A new session is in memory before it is on disk.
  const lists = await Promise.all(
    ['sessions', 'sessionPersistence'].map(name => service<Listing>(context, name, 'list').list()),
  )
  const headers = lists.flat().map(entry => ('header' in entry ? entry.header : entry))
  return headers.filter(header => parentOf(header) === parentId).map(essentials)
}

/** Either way is behind the same check of host and origin as dsh's own API. */
export function serve(context: Context, answerers: Answerers, warn: (problem: unknown) => void): void {
  type Routes = { fetch?: { register(route: object): unknown } }
  type Channels = {
    rpc: { handle(channel: string, answer: (name: string, request: unknown) => unknown, options: object): unknown }
  }

  async function answer(name: string, request: unknown): Promise<Reply<unknown>> {
    try {
      if (!Object.hasOwn(answerers, name)) throw new Error(`There is no question named ${name}.`)
      return { ok: true, value: await answerers[name as keyof Answers](await request) }
    } catch (error) {
      return { ok: false, error: { code: 'internal', message: messageOf(error), details: {} } }
    }
  }

  const using = (outer: Context, services: string[], use: (inner: Context) => unknown) =>
    outer.inject(services, inner => {
      try {
        use(inner)
      } catch (error) {
        warn(error)
      }
    })
  const openChannel = (web: Context) =>
    service<Channels>(web, 'connection', 'rpc').rpc.handle(CHANNEL, answer, { authority: 'trusted-host' })

  using(context, ['connection'], connected => {
    // Where there are routes, `rpc.handle` throws.
    const routes = (connected.get('connection') as Routes).fetch
    if (!routes) return using(connected, ['connection', 'webServer'], openChannel)
    for (const name of Object.keys(answerers)) {
      const fetch = async (request: Request) => Response.json(await answer(name, request.json()))
      routes.register({ path: `/api${CHANNEL}/${name}`, methods: ['POST'], requestBody: 'buffered', fetch })
    }
  })
}
