// The command's way to the exporters. The package does not export it.

/** Read by src/element/export.rs. */
export interface ExportRequest {
  kind: string
  turn: number | undefined
  language: string
  withPayloads: boolean
  pageFile(name: string): Uint8Array
  onWarnings(count: number): void
}

export async function exportFile(bytes: Uint8Array, request: ExportRequest): Promise<string> {
  const core = await import('./core.js')
  await core.start()
  return core.exportFile(bytes, request)
}
