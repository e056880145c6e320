export const collection = {
  message: 'Which collection?',
  requestedSchema: {
    type: 'object',
    required: ['kind'],
    properties: {
      kind: {
        type: 'string',
        title: 'Kind',
        oneOf: [
          { const: 'set', title: 'Set', description: 'Each <b>once</b>' },
          { const: 'bag', title: 'Bag', description: 'Counts repeats' },
        ],
      },
      traits: { type: 'array', title: 'Traits', items: { type: 'string', enum: ['a, b', 'c'] } },
      size: { type: 'integer', title: 'Size', minimum: 1, default: 10 },
      weak: { type: 'boolean', title: 'Weak' },
      note: { type: 'string', title: 'Note' },
    },
  },
}

export const link = (url: string) => ({
  mode: 'url',
  elicitationId: 'login',
  message: 'Log in',
  url,
})
