// Starts the page. It is a file of its own because a strict content policy allows no inline script.
// Trunk serves it as it stands, so its types are all inferred.

const glue = new URL('sublane-page.js', import.meta.url).href

try {
  await (await import(glue)).default()
} catch (error) {
  const message = document.createElement('p')
  const isBlocked = /content.security.policy|CSP|unsafe-eval/i.test(String(error))
  message.role = 'alert'
  message.textContent = isBlocked
    ? "Sublane cannot start: the content security policy needs 'wasm-unsafe-eval' in script-src."
    : `Sublane cannot start: ${String(error)}`
  document.body.append(message)
}

export {}
