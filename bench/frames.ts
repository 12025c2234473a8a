// Waits for the page's layout and paint. The probes use these from inside the page.

/** Far more than the page's effects need. An action that is not drawn by then is an error. */
const MICROTASK_ROUNDS = 300

/** Resolves once the next frame has been painted. */
export function painted(): Promise<void> {
  return new Promise(resolve => {
    const { port1, port2 } = new MessageChannel()
    port1.onmessage = () => {
      port1.close()
      resolve()
    }
    requestAnimationFrame(() => port2.postMessage(null))
  })
}

/** Lets the page's effects run, and then forces a layout. */
export async function laidOut(): Promise<void> {
  for (let round = 0; round < MICROTASK_ROUNDS; round++) {
    await undefined
  }
  document.body.getBoundingClientRect()
}
