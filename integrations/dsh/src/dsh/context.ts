// What both halves know of dsh. The types in this folder describe only the parts that the plugin uses.

export const NAME = 'sublane'
export const CHANNEL = `/${NAME}`

export interface Context {
  get(service: string): unknown
  inject(services: string[], use: (context: Context) => void): unknown
  on(event: string, listener: (...details: never[]) => unknown): unknown
  effect(start: () => () => unknown): unknown
}

export type Reply<Value> =
  { ok: true; value: Value } | { ok: false; error: { code: string; message: string; details: object } }

/** Throws the error of a reply that failed. */
export function valueOf<Value>(reply: Reply<Value>): Value {
  if (!reply.ok) throw new Error(reply.error.message)
  return reply.value
}

export function unsupportedVersionError(missing: string): Error {
  return new Error(`sublane-dsh is made for dsh 0.1.0-rc.8, and 0.1.2 or later. This dsh has no ${missing}.`)
}

/** A service of dsh, once it is seen to have the member that the plugin calls. */
export function requireService<Service>(context: Context, name: string, member: keyof Service & string): Service {
  const found = context.get(name) as Service | undefined
  if (found?.[member] === undefined) throw unsupportedVersionError(`${name}.${member}`)
  return found
}
