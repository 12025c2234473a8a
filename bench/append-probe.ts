// Runs inside the page, and times a line that is appended to a followed log, by answering the polls for it.

import { laidOut, painted } from './frames.js'

/** The page's wait between polls, by which its timer is told from the others. */
const POLL_MS = 500
const ROOM_TO_GROW_BYTES = 1e6

/** Ends the page's present wait between polls. */
let startPoll: (() => void) | undefined
/** Called when the page has finished a poll, and waits again. */
let onPollFinished = () => {}

/** Makes the page's wait between polls end only when a line is to be appended. */
export function interceptPollTimer(): void {
  const realSetTimeout = window.setTimeout.bind(window)
  const fakeSetTimeout = (handler: () => void, delay?: number) => {
    if (delay !== POLL_MS) return realSetTimeout(handler, delay)
    startPoll = handler
    onPollFinished()
    return 0
  }
  Object.assign(window, { setTimeout: fakeSetTimeout })
}

/** A copy of the followed file, with room to grow. */
class GrowingFile {
  readonly #buffer: Uint8Array<ArrayBuffer>
  #length: number

  constructor(content: ArrayBuffer) {
    this.#buffer = new Uint8Array(content.byteLength + ROOM_TO_GROW_BYTES)
    this.#buffer.set(new Uint8Array(content))
    this.#length = content.byteLength
  }

  append(text: string): void {
    const { written } = new TextEncoder().encodeInto(text, this.#buffer.subarray(this.#length))
    this.#length += written
  }

  /** Answers a request for a range of the file. */
  respond(request: RequestInit | undefined): Response {
    const range = new Headers(request?.headers).get('range')
    const [first, last] = range?.match(/\d+/g)?.map(Number) ?? []
    const end = last === undefined ? undefined : last + 1
    const bytes = this.#buffer.subarray(0, this.#length).slice(first, end)
    const body = new ReadableStream({
      type: 'bytes',
      start(controller) {
        controller.enqueue(bytes)
        controller.close()
      },
    })
    return new Response(body, { status: 206 })
  }
}

let followedFile: GrowingFile | undefined

async function fetchFollowedFile(): Promise<GrowingFile> {
  const address = new URLSearchParams(location.search).get('src') ?? ''
  const response = await fetch(address)
  return new GrowingFile(await response.arrayBuffer())
}

/** Answers the page's next poll with one line more. The time runs from the first answer until the page is laid out. */
export async function timeAppend(line: string): Promise<number> {
  await painted()
  if (!startPoll) throw new Error('The page is not following the log.')
  followedFile ??= await fetchFollowedFile()
  const file = followedFile
  file.append(`${line}\n`)
  let start = NaN
  window.fetch = async (_, request) => {
    const response = file.respond(request)
    if (Number.isNaN(start)) start = performance.now()
    return response
  }
  await new Promise<void>(resolve => {
    onPollFinished = resolve
    startPoll?.()
  })
  await laidOut()
  return performance.now() - start
}
