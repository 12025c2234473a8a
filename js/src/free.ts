// Frees what the WebAssembly holds, once it has been used.

export function useAndFree<Resource extends { free(): void }, Value>(
  resource: Resource,
  use: (resource: Resource) => Value,
): Value {
  try {
    return use(resource)
  } finally {
    resource.free()
  }
}
