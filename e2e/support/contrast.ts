// Contrast, worked out from the colours that the browser computed.

import type { Page } from 'playwright-core'

export interface Contrast {
  what: string
  ratio: number
}

type Subject = 'text' | 'bars'

/** An element's colours, in CSS syntax. */
interface ElementColours {
  what: string
  /** From the outermost ancestor's to the element's own. */
  backgrounds: string[]
  foreground: string
  opacity: number
}

/** Each colour is its bytes of red, green, blue and alpha. */
interface ElementPixels {
  what: string
  background: number[]
  foreground: number[]
}

/** Runs in the page, so it can call nothing else in this file. */
function readColours(subject: Subject): ElementColours[] {
  const selector = subject === 'bars' ? '.sl-bar' : '.sl-root *:not(title, option)'
  const found: ElementColours[] = []
  for (const element of document.querySelectorAll(selector)) {
    if (!element.checkVisibility()) continue
    const hasText = [...element.childNodes].some(node => node instanceof Text && node.data.trim())
    if (subject === 'text' && !hasText) continue
    const backgrounds: string[] = []
    for (let layer: Element | null = element; layer; layer = layer.parentElement) {
      backgrounds.unshift(getComputedStyle(layer).backgroundColor)
    }
    // A faint bar is seen by its edge, and a hollow or hatched one by its stroke.
    const edge = subject === 'bars' ? element.parentElement?.querySelector('.sl-edge') : undefined
    const style = getComputedStyle(edge ?? element)
    const svgColour = style.stroke === 'none' ? style.fill : style.stroke
    found.push({
      what: `${element.getAttribute('class') ?? element.localName}: ${element.textContent}`,
      backgrounds,
      foreground: element instanceof SVGElement ? svgColour : style.color,
      opacity: Number(style.opacity),
    })
  }
  return found
}

/** Runs in the page. The colours are laid on a canvas, which reads every syntax and blends as the page does. */
function blendColours(elements: ElementColours[]): ElementPixels[] {
  const canvas = new OffscreenCanvas(1, 1).getContext('2d', { willReadFrequently: true })
  if (!canvas) throw new Error('The browser gave no canvas.')
  return elements.map(element => {
    canvas.globalAlpha = 1
    for (const colour of element.backgrounds) {
      canvas.fillStyle = colour
      canvas.fillRect(0, 0, 1, 1)
    }
    const background = [...canvas.getImageData(0, 0, 1, 1).data]
    canvas.globalAlpha = element.opacity
    canvas.fillStyle = element.foreground
    canvas.fillRect(0, 0, 1, 1)
    const foreground = [...canvas.getImageData(0, 0, 1, 1).data]
    return { what: element.what, background, foreground }
  })
}

export async function contrasts(page: Page, subject: Subject): Promise<Contrast[]> {
  const colours = await page.evaluate(readColours, subject)
  const pixels = await page.evaluate(blendColours, colours)
  return pixels.map(({ what, background, foreground }) => ({ what, ratio: contrastRatio(background, foreground) }))
}

// The formulas below, and their numbers, are those of WCAG 2.

function contrastRatio(first: number[], second: number[]): number {
  const lighter = Math.max(luminance(first), luminance(second))
  const darker = Math.min(luminance(first), luminance(second))
  return (lighter + 0.05) / (darker + 0.05)
}

function luminance([red = 0, green = 0, blue = 0]: number[]): number {
  return 0.2126 * linearChannel(red) + 0.7152 * linearChannel(green) + 0.0722 * linearChannel(blue)
}

function linearChannel(byte: number): number {
  const value = byte / 255
  if (value <= 0.04045) return value / 12.92
  return ((value + 0.055) / 1.055) ** 2.4
}
