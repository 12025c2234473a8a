// Picks out a model's prices for the tiers of service that a log can name.

import type { ModelInfo, PriceVariant } from '@pydantic/genai-prices'

const SERVICE_TIERS = ['fast', 'priority', 'flex', 'batch']

export function serviceTier({ when }: PriceVariant): string {
  return when.service_tier ?? when.processing ?? ''
}

export function serviceTierVariants(model: ModelInfo): PriceVariant[] {
  const variants = model.price_variants ?? []
  return variants.filter(variant => SERVICE_TIERS.includes(serviceTier(variant)))
}
