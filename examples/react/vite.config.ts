// Serves the example on loopback.

import { defineConfig } from 'vite'

export default defineConfig({
  server: { host: '127.0.0.1' },
  // The WebAssembly is one chunk, loaded when the first view needs it.
  build: { chunkSizeWarningLimit: 800 },
})
