import * as z from 'zod/mini'

/** A value of `schema` with `text` in every string that is free to hold it. `fixed` goes by key. */
export function fill(schema: z.ZodMiniType, text: string, fixed: Record<string, unknown>) {
  const top = z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' })

  function sample(node) {
    if (node.$ref) return sample(top.$defs?.[node.$ref.split('/').at(-1)])
    // The last member of a recursive union is the one that ends it.
    if (node.anyOf) return sample(node.anyOf.at(-1))
    if (node.enum) return node.enum.at(-1)
    if (node.properties) {
      const keys = Object.keys(node.properties)
      const at = (key) => (key in fixed ? fixed[key] : sample(node.properties[key]))
      return Object.fromEntries(keys.map((key) => [key, at(key)]))
    }
    switch (node.type) {
      case 'object':
        return { [text]: sample(node.additionalProperties) }
      case 'array':
        return [sample(node.items)]
      case 'boolean':
        return false
      case 'integer':
      case 'number':
        return 1
      default:
        return node.pattern && !new RegExp(node.pattern).test(text) ? '1' : text
    }
  }

  return sample(top)
}
