// Contrast, worked out from the colours that the browser computed.

import type { Page } from 'playwright-core'

export interface Contrast {
  what: string
  ratio: number
}

/** Each colour is laid over its ancestors' backgrounds on a canvas, which reads every syntax and blends as the page does. */
export async function contrasts(page: Page, of: 'text' | 'bars'): Promise<Contrast[]> {
  const painted = await page.evaluate(of => {
    const canvas = new OffscreenCanvas(1, 1).getContext('2d', { willReadFrequently: true })
    if (!canvas) throw new Error('The browser gave no canvas.')
    const elements = [...document.querySelectorAll(of === 'bars' ? '.sl-bar' : '.sl-root *:not(title, option)')].filter(
      element =>
        element.checkVisibility() &&
        (of === 'bars' || [...element.childNodes].some(node => node instanceof Text && node.data.trim())),
    )
    return elements.map(element => {
      const layers: string[] = []
      for (let above: Element | null = element; above; above = above.parentElement)
        layers.unshift(getComputedStyle(above).backgroundColor)
      // A faint bar is carried by its edge, and a hollow or hatched one by its stroke.
      const style = getComputedStyle((of === 'bars' && element.parentElement?.querySelector('.sl-edge')) || element)
      const ink = element instanceof SVGElement ? (style.stroke === 'none' ? style.fill : style.stroke) : style.color
      const pixels = [...layers, ink].map((colour, place) => {
        canvas.globalAlpha = place < layers.length ? 1 : Number(style.opacity)
        canvas.fillStyle = colour
        canvas.fillRect(0, 0, 1, 1)
        return [...canvas.getImageData(0, 0, 1, 1).data]
      })
      return {
        what: `${element.getAttribute('class') ?? element.localName}: ${element.textContent}`,
        pixels: pixels.slice(-2),
      }
    })
  }, of)
  return painted.map(({ what, pixels }) => {
    const levels = pixels.map(pixel => luminance(pixel) + 0.05)
    return { what, ratio: Math.max(...levels) / Math.min(...levels) }
  })
}

/** Relative luminance, as WCAG 2 defines it. */
function luminance([red = 0, green = 0, blue = 0]: number[]): number {
  const linear = (byte: number) => (byte / 255 <= 0.04045 ? byte / 255 / 12.92 : ((byte / 255 + 0.055) / 1.055) ** 2.4)
  return 0.2126 * linear(red) + 0.7152 * linear(green) + 0.0722 * linear(blue)
}
