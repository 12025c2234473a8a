// Packed files for tests.

import { execFileSync } from 'node:child_process'
import { deflateRawSync, gzipSync } from 'node:zlib'
import type { Content } from './server.js'

export const zstd = (input: Content): Buffer => execFileSync('zstd', ['--quiet', '--stdout'], { input })

const LOCAL_HEADER_SIGNATURE = 0x04034b50
const DIRECTORY_ENTRY_SIGNATURE = 0x02014b50
const END_RECORD_SIGNATURE = 0x06054b50
const ZIP_VERSION = 20
const UTF8_NAMES_FLAG = 0x800
const DEFLATE_METHOD = 8

function littleEndian(width: number, value: number): Buffer {
  const bytes = Buffer.alloc(width)
  bytes.writeUIntLE(value, 0, width)
  return bytes
}

const uint16 = (value: number) => littleEndian(2, value)
const uint32 = (value: number) => littleEndian(4, value)

/** The fields that a file's own header shares with its entry in the directory. */
function fileFields(name: Buffer, content: Content, packed: Buffer): Buffer {
  // A gzip file ends with the checksum and the size, in the same form.
  const trailer = gzipSync(content).subarray(-8)
  const checksum = trailer.readUInt32LE(0)
  const size = trailer.readUInt32LE(4)
  return Buffer.concat([
    uint16(ZIP_VERSION),
    uint16(UTF8_NAMES_FLAG),
    uint16(DEFLATE_METHOD),
    uint32(0), // time and date
    uint32(checksum),
    uint32(packed.length),
    uint32(size),
    uint16(name.length),
    uint16(0), // length of the extra field
  ])
}

function directoryEntry(name: Buffer, fields: Buffer, fileOffset: number): Buffer {
  return Buffer.concat([
    uint32(DIRECTORY_ENTRY_SIGNATURE),
    uint16(ZIP_VERSION),
    fields,
    Buffer.alloc(10), // length of the comment, disk number and attributes
    uint32(fileOffset),
    name,
  ])
}

function endRecord(fileCount: number, directoryLength: number, directoryOffset: number): Buffer {
  return Buffer.concat([
    uint32(END_RECORD_SIGNATURE),
    uint32(0), // disk numbers
    uint16(fileCount), // on this disk
    uint16(fileCount),
    uint32(directoryLength),
    uint32(directoryOffset),
    uint16(0), // length of the comment
  ])
}

/** A ZIP archive of deflated files, by path. */
export function zip(files: Record<string, Content>): Buffer {
  const storedFiles: Buffer[] = []
  const directoryEntries: Buffer[] = []
  let offset = 0
  for (const [path, content] of Object.entries(files)) {
    const name = Buffer.from(path)
    const packed = deflateRawSync(content)
    const fields = fileFields(name, content, packed)
    const storedFile = Buffer.concat([uint32(LOCAL_HEADER_SIGNATURE), fields, name, packed])
    storedFiles.push(storedFile)
    directoryEntries.push(directoryEntry(name, fields, offset))
    offset += storedFile.length
  }
  const directory = Buffer.concat(directoryEntries)
  return Buffer.concat([...storedFiles, directory, endRecord(storedFiles.length, directory.length, offset)])
}
