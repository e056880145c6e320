// Downloads an official Pharo, from the addresses that Pharo's own zeroconf scripts use.
import { machine, type } from 'node:os'
import { join } from 'node:path'
import { Problem } from '../../../shared/protocol/problem.ts'
import { downloadInto, type SetupContext } from './archive.ts'
import { imagesIn, type Pharo, vmIn } from './discovery.ts'

const OFFICIAL_FILES = 'https://files.pharo.org/get-files'

/** `version` is as people say it, such as 13. The VM goes in `dir`'s `pharo-vm`, as zeroconf's does. */
export async function downloadPharo(
  version: string,
  dir: string,
  context: SetupContext,
): Promise<Pharo> {
  const files = `${context.env.PHARO_RELAY_FILES_URL || OFFICIAL_FILES}/${version}0`
  const system = type().replace('Windows_NT', 'Windows')
  const vmUrl = `${files}/pharo-vm-${system}-${machine()}-stable.zip`
  const imageUrl = `${files}/pharoImage-${machine()}.zip`
  const vmDir = join(dir, 'pharo-vm')
  await downloadInto(vmDir, vmUrl, `the VM of Pharo ${version}`, context)
  const vm = (await vmIn(vmDir)) ?? lacks(vmUrl, 'VM')
  await downloadInto(dir, imageUrl, `the image of Pharo ${version}`, context)
  const [file = lacks(imageUrl, 'image')] = await imagesIn(dir)
  return { vm, file }
}

function lacks(url: string, what: string): never {
  const remedy = 'Get Pharo from pharo.org, and give it to `pharo-relay image add`.'
  throw new Problem('failed', `${url} holds no ${what}. ${remedy}`)
}
