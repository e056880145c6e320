import { controlNow, requireRunner } from '../../client/control-now.ts'
import type { RelayClient } from '../../client/relay-client.ts'
import { openRunnerTopic } from '../../client/runner-topic.ts'
import type { ImageInfo } from '../../protocol/image.ts'
import type { ImageAction } from './schema.ts'

/** A runner's images, as they are now. */
export function listImages(client: RelayClient, runner: string): Promise<ImageInfo[]> {
  return client.query(runner, 'images', {})
}

/** Starts, stops, restarts or saves an image, and resolves with its state once that is done. */
export async function controlImage(
  client: RelayClient,
  { runner, name }: { readonly runner: string; readonly name: string },
  action: ImageAction,
  signal?: AbortSignal,
): Promise<ImageInfo> {
  // Checked first: opening the runner topic may send a command, which must not be left queued.
  requireRunner(client, runner)
  const target = openRunnerTopic(client, runner)
  try {
    return await controlNow(client, target, 'controlImage', { name, action }, signal)
  } finally {
    client.closeTopic(target)
  }
}
