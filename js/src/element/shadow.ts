// The element's shadow tree. Its styles are adopted, since a strict content policy refuses <style>.

// Where 100% has nothing to refer to, the intrinsic size gives the height. The box shuts out all that is inherited.
const STYLES = `
:host { display: block; height: 100%; min-width: 0; min-height: 0; contain: strict !important; contain-intrinsic-size: 720px 480px; }
:host([hidden]) { display: none; }
.sl-box { all: initial; position: absolute; inset: 0; display: block; visibility: inherit; }
.sl-box > .sublane { min-height: 0; }
.sl-failure { margin: 0; padding: 12px 16px; color: #8c1a23; background: #fdf0f0; font: 13px/1.45 system-ui, sans-serif; }
`

let sheet: CSSStyleSheet | undefined

function sharedSheet(): CSSStyleSheet {
  if (!sheet) {
    sheet = new CSSStyleSheet()
    sheet.replaceSync(STYLES)
  }
  return sheet
}

/** Returns the box that the components are mounted in. */
export function attachBox(host: HTMLElement): HTMLElement {
  const styles = sharedSheet()
  const root = host.attachShadow({ mode: 'open' })
  root.adoptedStyleSheets = [styles]
  const box = document.createElement('div')
  box.className = 'sl-box'
  root.appendChild(box)
  return box
}

export function showFailure(box: HTMLElement, message: string, lang: string): void {
  const chinese = message.includes('wasm-unsafe-eval')
    ? "Sublane 的 WebAssembly 无法启动。页面的 Content-Security-Policy 须在 script-src 中允许 'wasm-unsafe-eval'。"
    : `Sublane 无法启动：${message}`
  const alert = document.createElement('p')
  alert.className = 'sl-failure'
  alert.textContent = /^zh/i.test(lang) ? chinese : message
  alert.setAttribute('role', 'alert')
  box.replaceChildren(alert)
}

/** A move in the DOM resets scroll bars and fires no event, so this fires one at each list. */
export function announceMove(box: HTMLElement): void {
  for (const list of box.querySelectorAll('.sl-scroller')) {
    list.dispatchEvent(new Event('sl-moved'))
  }
}
