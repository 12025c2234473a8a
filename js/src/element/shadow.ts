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

/** Returns the box that the components are mounted in. */
export function attachBox(host: HTMLElement): HTMLElement {
  if (!sheet) (sheet = new CSSStyleSheet()).replaceSync(STYLES)
  const root = host.attachShadow({ mode: 'open' })
  root.adoptedStyleSheets = [sheet]
  return root.appendChild(Object.assign(document.createElement('div'), { className: 'sl-box' }))
}

export function showFailure(box: HTMLElement, message: string, lang: string): void {
  const chinese = message.includes('wasm-unsafe-eval')
    ? "Sublane 的 WebAssembly 无法启动。页面的 Content-Security-Policy 须在 script-src 中允许 'wasm-unsafe-eval'。"
    : `Sublane 无法启动：${message}`
  const alert = Object.assign(document.createElement('p'), {
    className: 'sl-failure',
    textContent: /^zh/i.test(lang) ? chinese : message,
  })
  alert.setAttribute('role', 'alert')
  box.replaceChildren(alert)
}

/** A move in the DOM resets scroll bars without a word, so the lists are told. */
export function announceMove(box: HTMLElement): void {
  for (const list of box.querySelectorAll('.sl-scroller')) list.dispatchEvent(new Event('sl-moved'))
}
