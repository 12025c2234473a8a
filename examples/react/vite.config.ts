import { defineConfig } from 'vite'
import { streamEvents } from './agent'

export default defineConfig({
  server: { host: '127.0.0.1' },
  // The WebAssembly is one chunk, loaded when the first element needs it.
  build: { chunkSizeWarningLimit: 800 },
  plugins: [
    {
      name: 'agent',
      configureServer: server => void server.middlewares.use('/events', streamEvents),
      configurePreviewServer: server => void server.middlewares.use('/events', streamEvents),
    },
  ],
})
