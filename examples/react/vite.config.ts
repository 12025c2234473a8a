// Serves the example, with the stand-in agent's events at /events.

import { defineConfig } from 'vite'
import { streamEvents } from './agent'

export default defineConfig({
  server: { host: '127.0.0.1' },
  // The WebAssembly is one chunk, loaded when the first element needs it.
  build: { chunkSizeWarningLimit: 800 },
  plugins: [
    {
      name: 'agent',
      configureServer(server) {
        server.middlewares.use('/events', streamEvents)
      },
      configurePreviewServer(server) {
        server.middlewares.use('/events', streamEvents)
      },
    },
  ],
})
