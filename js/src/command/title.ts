// A session's title, taken from the start of its log so that hundreds can be listed at once.

import { closeSync, openSync, readSync } from 'node:fs'
import { constants, gunzipSync } from 'node:zlib'
import { Decompress } from 'fzstd'

const HEAD_BYTES = 128 << 10
/** Gzip unpacks about a thousand times at most, so this bounds its output. */
const GZIP_HEAD_BYTES = 32 << 10
const TITLE_CHARACTERS = 100
const ZSTD_MAGIC = '28b52ffd'
const ZSTD_NO_WINDOW = 0x20
/** `HEAD_BYTES`, as a frame's header writes a window's size. */
const ZSTD_HEAD_WINDOW = (Math.log2(HEAD_BYTES) - 10) << 3
const GZIP_MAGIC = '1f8b'

interface Message {
  content?: { text?: unknown }[]
  source?: { kind?: unknown }
}

interface Event {
  type?: unknown
  data?: Message & { title?: unknown; message?: Message }
}

function readHead(path: string): Buffer {
  const [file, head] = [openSync(path, 'r'), Buffer.allocUnsafe(HEAD_BYTES)]
  try {
    return head.subarray(0, readSync(file, head))
  } finally {
    closeSync(file)
  }
}

/** The decoder allocates a whole window for each frame, and dsh writes a frame per event. The head needs only a small one. */
function shrinkWindows(head: Buffer): void {
  for (let at = 0; at >= 0 && at + 5 < head.length; at = head.indexOf(ZSTD_MAGIC, at + 4, 'hex')) {
    if (!(head.readUInt8(at + 4) & ZSTD_NO_WINDOW)) head[at + 5] = Math.min(head.readUInt8(at + 5), ZSTD_HEAD_WINDOW)
  }
}

function unpackZstd(head: Buffer): Buffer {
  shrinkWindows(head)
  const pieces: Uint8Array[] = []
  let size = 0
  const decoder = new Decompress(piece => {
    pieces.push(piece)
    if ((size += piece.length) >= HEAD_BYTES) throw new RangeError('Enough is unpacked.')
  })
  try {
    decoder.push(head)
  } catch {
    // Either there is enough, or a frame is damaged. What came before is good.
  }
  return Buffer.concat(pieces)
}

function unpack(head: Buffer): Buffer {
  const magic = head.toString('hex', 0, 4)
  if (magic === ZSTD_MAGIC) return unpackZstd(head)
  if (!magic.startsWith(GZIP_MAGIC)) return head
  return gunzipSync(head.subarray(0, GZIP_HEAD_BYTES), { finishFlush: constants.Z_SYNC_FLUSH })
}

function eventsOf(lines: string[], type: string): Event[] {
  return lines.filter(line => line.includes(`"${type}"`)).flatMap(line => {
    try {
      const event = JSON.parse(line) as Event
      return event.type === type ? [event] : []
    } catch {
      return []
    }
  })
}

function promptOf({ data }: Event): unknown {
  const { content, source } = data?.message ?? data ?? {}
  return (source?.kind ?? 'user') === 'user' && Array.isArray(content) ? content.find(part => part?.text)?.text : undefined
}

function shorten(text: string): string {
  const characters = [...text.trim()]
  return characters.length > TITLE_CHARACTERS ? `${characters.slice(0, TITLE_CHARACTERS - 1).join('')}…` : text.trim()
}

/** The last title near the start, or else the first prompt. Null if there is neither. */
export function titleOf(path: string): string | null {
  let lines: string[]
  try {
    lines = unpack(readHead(path)).toString('utf8', 0, HEAD_BYTES).split('\n')
  } catch {
    // The log is still listed, and the page says what is wrong with it.
    return null
  }
  const titles = eventsOf(lines, 'session/title').map(event => event.data?.title)
  const candidates = [...titles.reverse(), ...eventsOf(lines, 'user/message').map(promptOf)]
  const title = candidates.find((text): text is string => typeof text === 'string' && text.trim() !== '')
  return title === undefined ? null : shorten(title)
}
