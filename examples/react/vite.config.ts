// Serves the example on loopback.

import { defineConfig } from 'vite'

export default defineConfig({
  server: { host: '127.0.0.1' },
  // Vite's scan misses the import that JSX adds. Found late, it can give the first page two copies of React.
  optimizeDeps: { include: ['react/jsx-dev-runtime'] },
  // The WebAssembly is one chunk, loaded when the first view needs it.
  build: { chunkSizeWarningLimit: 800 },
})
