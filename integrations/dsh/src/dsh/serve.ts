// Serves the Node half's answers to the tab: by routes if this dsh has them, and otherwise by a channel.
// Either way is behind the same check of host and origin as dsh's own API.

import { type Answers, messageOf } from '../protocol.js'
import { CHANNEL, type Context, type Reply, requireService } from './context.js'

export type Answerers = { [Name in keyof Answers]: (request: unknown) => Promise<Answers[Name]> }

type Warn = (problem: unknown) => void

interface RouteRegistry {
  register(route: object): unknown
}

/** The `connection` service, as the Node half sees it. */
interface ServerConnection {
  fetch?: RouteRegistry
  rpc: { handle(channel: string, answer: (name: string, request: unknown) => unknown, options: object): unknown }
}

export function serve(context: Context, answerers: Answerers, warn: Warn): void {
  whenAvailable(context, ['connection'], warn, withConnection => {
    const routes = (withConnection.get('connection') as ServerConnection).fetch
    // Where there are routes, `rpc.handle` throws.
    if (routes) {
      registerRoutes(routes, answerers)
      return
    }
    whenAvailable(withConnection, ['connection', 'webServer'], warn, withServer => openChannel(withServer, answerers))
  })
}

/** Calls `use` once dsh has the services. A failure in it is only warned of. */
function whenAvailable(context: Context, services: string[], warn: Warn, use: (context: Context) => void): void {
  context.inject(services, withServices => {
    try {
      use(withServices)
    } catch (error) {
      warn(error)
    }
  })
}

function registerRoutes(routes: RouteRegistry, answerers: Answerers): void {
  for (const name of Object.keys(answerers)) {
    const fetch = async (request: Request) => {
      const reply = await answer(answerers, name, request.json())
      return Response.json(reply)
    }
    routes.register({ path: `/api${CHANNEL}/${name}`, methods: ['POST'], requestBody: 'buffered', fetch })
  }
}

function openChannel(context: Context, answerers: Answerers): void {
  const connection = requireService<ServerConnection>(context, 'connection', 'rpc')
  connection.rpc.handle(CHANNEL, (name, request) => answer(answerers, name, request), { authority: 'trusted-host' })
}

/** `request` may be a promise, so that a body that cannot be parsed gets a reply like any other failure. */
async function answer(answerers: Answerers, name: string, request: unknown): Promise<Reply<unknown>> {
  try {
    if (!Object.hasOwn(answerers, name)) throw new Error(`There is no question named ${name}.`)
    const answerer = answerers[name as keyof Answers]
    const value = await answerer(await request)
    return { ok: true, value }
  } catch (error) {
    return { ok: false, error: { code: 'internal', message: messageOf(error), details: {} } }
  }
}
