import { type OpenTopic, useOpenTopic } from './open-topic.ts'

/** Makes a hook for state that outlives its tab, and lasts as long as the topic's page. */
export function perTopic<State extends object>(create: (open: OpenTopic) => State): () => State {
  const states = new WeakMap<OpenTopic, State>()
  return function useState() {
    const open = useOpenTopic()
    const state = states.get(open) ?? create(open)
    states.set(open, state)
    return state
  }
}
