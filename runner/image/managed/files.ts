// An image's files on disk: copying them, and keeping the last good save while a new one is written.
import { constants, existsSync } from 'node:fs'
import { copyFile, readdir, realpath, rm, stat, statfs } from 'node:fs/promises'
import { basename, dirname, join } from 'node:path'
import { Problem } from '../../../shared/protocol/problem.ts'
import { storageProblem, unlessMissing } from '../../system/files/errors.ts'
import { makePrivateFolder } from '../../system/files/private.ts'
import { renameFile } from '../../system/files/rename.ts'
import { otherDisk } from '../package-files.ts'
import type { Image } from '../types.ts'

const MIB = 1024 * 1024
/** A running image is larger than its last save, and it needs room for its logs. */
const SPARE_BYTES = 100 * MIB

/** Copies the image as it was last saved into `folder`, and gives the copy's file. */
export function copySavedImage(file: string, folder: string): Promise<string> {
  return copyImage(file, folder, async (copy) => {
    const before = await stat(file)
    await clone(file, copy)
    // The changes come second, so that they hold the source of every method in the copy.
    if (existsSync(changesOf(file))) await clone(changesOf(file), changesOf(copy))
    if ((await stat(file)).mtimeMs === before.mtimeMs) return
    throw new Problem('conflict', `${file} was saved while it was being copied. Try again.`)
  })
}

/** Copies the image with its unsaved work into `folder`, and gives the copy's file. */
export async function copyRunningImage(image: Image, folder: string): Promise<string> {
  return copyImage(await fileOfRunning(image), folder, async (copy) => {
    await image.copyTo(copy)
    await stat(copy).catch(otherDisk)
  })
}

export async function fileOfRunning(image: Image): Promise<string> {
  const { path, url } = await image.refresh()
  if (path) return path
  const remedy = 'Start Pharo with its interop server, and check that its /eval works.'
  throw new Problem('offline', `The image at ${url} cannot be asked for a copy. ${remedy}`)
}

/** `write` makes the image and its changes. A copy that fails leaves none of its files. */
async function copyImage(
  file: string,
  folder: string,
  write: (copy: string) => Promise<void>,
): Promise<string> {
  await requireImageFile(file)
  await makePrivateFolder(folder)
  const [from, to] = [await realpath(dirname(file)), await realpath(folder)]
  if (from === to) throw new Problem('invalid', `A copy of ${file} needs a folder of its own.`)
  await requireRoomForCopy(file, to)
  const shared = await sharedFilesIn(from)
  const copy = join(to, basename(file))
  const steps = [write(copy), ...shared.map((name) => clone(join(from, name), join(to, name)))]
  const failure = (await Promise.allSettled(steps)).find((step) => step.status === 'rejected')
  if (!failure) return copy
  const written = [copy, changesOf(copy), ...shared.map((name) => join(to, name))]
  await Promise.all(written.map((each) => rm(each, { force: true })))
  throw failure.reason
}

export async function requireRoomForCopy(file: string, folder: string): Promise<void> {
  await requireImageFile(file)
  const from = dirname(file)
  const shared = (await sharedFilesIn(from)).map((name) => join(from, name))
  await requireRoom(folder, [file, changesOf(file), ...shared])
}

/** The names of the files that every image in a folder needs beside it. */
async function sharedFilesIn(folder: string): Promise<string[]> {
  return (await readdir(folder)).filter((name) => /\.sources$|^pharo\.version$/.test(name))
}

/**
 * Pharo saves by overwriting its file, so a VM that is killed meanwhile leaves half an image. The
 * last save is therefore kept beside it until `save` has succeeded.
 */
export async function keepingLastSave(file: string, save: () => Promise<void>): Promise<void> {
  await requireRoom(dirname(file), [file])
  // After a failed save, the one that is there is the last that is known to be whole.
  if (!existsSync(lastSaveOf(file))) {
    await clone(file, `${lastSaveOf(file)}.partial`)
    await renameFile(`${lastSaveOf(file)}.partial`, lastSaveOf(file))
  }
  await save()
  await forgetLastSave(file)
}

/** For when `file` has proved to be whole. */
export function forgetLastSave(file: string): Promise<void> {
  return rm(lastSaveOf(file), { force: true })
}

/** The file that an interrupted save left, if there is one. */
export function interruptedSave(file: string): string | undefined {
  return existsSync(lastSaveOf(file)) ? lastSaveOf(file) : undefined
}

export async function requireImageFile(file: string): Promise<void> {
  if ((await unlessMissing(file, stat(file)))?.isFile()) return
  const remedy = 'Put it back, or add the image again with its new path.'
  throw new Problem('notFound', `There is no image file at ${file}. ${remedy}`)
}

/** Fails unless the disk of `folder` can take a copy of `files`. */
async function requireRoom(folder: string, files: readonly string[]): Promise<void> {
  const found = await Promise.all(files.map((each) => unlessMissing(each, stat(each))))
  const needed = found.reduce((sum, each) => sum + (each?.size ?? 0), SPARE_BYTES)
  const { bavail, bsize } = await statfs(folder)
  if (bavail * bsize >= needed) return
  const [free, wanted] = [Math.floor((bavail * bsize) / MIB), Math.ceil(needed / MIB)]
  const cause = `The disk of ${folder} has ${free} MiB free, and the image needs ${wanted} MiB.`
  throw new Problem('storage', `${cause} Free some space, or delete a topic with its own image.`)
}

/** Takes no time and no space on a file system that can share blocks. */
function clone(from: string, to: string): Promise<void> {
  return copyFile(from, to, constants.COPYFILE_FICLONE).catch((cause) => {
    throw storageProblem(`copy ${from} to`, to, cause)
  })
}

function changesOf(file: string): string {
  return `${file.replace(/\.image$/, '')}.changes`
}

function lastSaveOf(file: string): string {
  return `${file}.last-save`
}
