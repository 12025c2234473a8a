// The script of the worker in unpack_worker.rs. Trunk serves it as it stands, so its types are all inferred.

const loadedGlue = import(new URL('sublane-page.js', import.meta.url).href)

addEventListener('message', async ({ data: [module, frames], ports: [port] }) => {
  try {
    const glue = await loadedGlue
    glue.initSync({ module })
    const text = glue.unpackFrames(frames)
    port?.postMessage(text, text ? [text.buffer] : [])
  } catch {
    // The page then unpacks the frames itself.
    port?.postMessage(undefined)
  }
})

export {}
