// Packed files for tests.

import { execFileSync } from 'node:child_process'
import { deflateRawSync, gzipSync } from 'node:zlib'
import type { Content } from './server.js'

export const zstd = (input: Content): Buffer => execFileSync('zstd', ['--quiet', '--stdout'], { input })

/** Little-endian numbers, each given as its width in bytes and its value. */
function fields(...pairs: [number, number][]): Buffer {
  return Buffer.concat(
    pairs.map(([width, value]) => {
      const bytes = Buffer.alloc(width)
      bytes.writeUIntLE(value, 0, width)
      return bytes
    }),
  )
}

/** A ZIP archive of deflated files, by path. */
export function zip(files: Record<string, Content>): Buffer {
  const entries: Buffer[] = []
  const directory: Buffer[] = []
  let offset = 0
  for (const [path, content] of Object.entries(files)) {
    const name = Buffer.from(path)
    const packed = deflateRawSync(content)
    // A gzip file ends with the checksum and the size, in the same form.
    const trailer = gzipSync(content).subarray(-8)
    const checksum = trailer.readUInt32LE(0)
    const size = trailer.readUInt32LE(4)
    const header = fields(
      [2, 20],
      [2, 0x800],
      [2, 8],
      [4, 0],
      [4, checksum],
      [4, packed.length],
      [4, size],
      [2, name.length],
      [2, 0],
    )
    const entry = Buffer.concat([fields([4, 0x04034b50]), header, name, packed])
    directory.push(Buffer.concat([fields([4, 0x02014b50], [2, 20]), header, fields([6, 0], [4, 0], [4, offset]), name]))
    entries.push(entry)
    offset += entry.length
  }
  const listing = Buffer.concat(directory)
  const end = fields(
    [4, 0x06054b50],
    [4, 0],
    [2, entries.length],
    [2, entries.length],
    [4, listing.length],
    [4, offset],
    [2, 0],
  )
  return Buffer.concat([...entries, listing, end])
}
