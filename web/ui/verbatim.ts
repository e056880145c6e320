/** For fields that take names and code, which a phone's keyboard must leave as typed. */
export const VERBATIM = { autocomplete: 'off', autocapitalize: 'off', spellcheck: false } as const
