export const RUNNER_OFFLINE = 'The runner is offline. Start it with `pharo-relay up`.'
