import { listDevices } from '../../../shared/client/device/devices.ts'
import type { Membership } from '../../../shared/client/device/membership.ts'
import { places } from '../../../shared/crypto/places.ts'
import { Command, laneOf } from '../../../shared/protocol/commands.ts'
import { epochOf } from '../../../shared/protocol/primitives.ts'
import { Problem } from '../../../shared/protocol/problem.ts'
import type { SealedCommand } from '../../../shared/protocol/topic-frames.ts'

/** Opens a command that a device sealed for this runner, topic and id under the current key. */
export async function openCommand(
  membership: Membership,
  topic: string,
  { id, lane, body }: SealedCommand,
): Promise<Command> {
  const { keyring, device } = membership
  const command = await keyring.open(places.command(topic, id), body, Command)
  if (epochOf(body) < keyring.epoch) {
    if (await hasLeft(membership, command.by.id)) {
      throw new Problem(
        'forbidden',
        'The device that sent this has been revoked. Send it from another.',
      )
    }
    throw new Problem('staleEpoch', 'The command was sealed under a key that has been retired.')
  }
  if (command.runner !== device.id || laneOf(command.action) !== lane) {
    throw new Problem('forbidden', 'The command was not meant for this runner, and was ignored.')
  }
  return command
}

/** Nobody will seal such a device's commands again, so they must not be left waiting. */
async function hasLeft(membership: Membership, sender: string): Promise<boolean> {
  // Fails as `offline`, so that the command comes again. A guess could strand it.
  const devices = await listDevices(membership).catch((cause) => {
    throw new Problem('offline', 'The list of devices cannot be fetched. Send it again.', { cause })
  })
  return devices.every(({ id }) => id !== sender)
}
