/** A server-sent event with only data. */
export const dataEvent = (value: unknown) => `data: ${JSON.stringify(value)}\n\n`

/** A server-sent event whose name is repeated as the `type` of its data. */
export const namedEvent = (type: string, fields: object = {}) =>
  `event: ${type}\n${dataEvent({ type, ...fields })}`
