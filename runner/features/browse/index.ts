import type { CodeRef } from '../../../shared/protocol/image.ts'
import { Problem } from '../../../shared/protocol/problem.ts'
import { formatRef } from '../../../shared/smalltalk/mentions.ts'
import { defineFeature } from '../../core/feature.ts'
import type { ImageBinding } from '../../image/binding.ts'
import { findSource, type Library, methodsOf } from '../../image/library/library.ts'
import { packagesIn, sourceDirOf } from '../../image/library/source-folder.ts'
import { fromImageOrFiles, mainLibrary } from '../../image/library/topic-libraries.ts'
import type { TopicContext, TopicFeature } from '../../topics/feature.ts'
import {
  type Catalog,
  folderCatalog,
  imageCatalog,
  usagesInFolder,
  usagesInImage,
} from './catalog.ts'
import { Hierarchy } from './hierarchy.ts'
import { acceptMethod, codeOfMethod, protocolsOf } from './methods.ts'
import { findNames, ownFirst } from './search.ts'

const MOST_NAMES = 100
const MOST_ROWS = 1000

/** Browsing and editing the image from a device. */
export const browse = defineFeature({
  name: 'browse',
  start: () => ({
    forTopic: (topic, binding) => [browsingFeature(topic, binding), searchFeature(topic, binding)],
  }),
})

/** One package, class or method at a time. */
function browsingFeature(topic: TopicContext, binding: ImageBinding): TopicFeature {
  const library = async (): Promise<Library> => mainLibrary(binding, await topic.directory())

  async function find<T>(
    ref: CodeRef,
    look: (each: Library) => Promise<T | undefined>,
  ): Promise<T> {
    const found = await fromImageOrFiles(binding, await topic.directory(), look)
    if (found) return found
    const remedy = 'Go back, and pick another.'
    throw new Problem('notFound', `${formatRef(ref)} is not there any more. ${remedy}`)
  }

  return {
    queries: {
      async packages() {
        const { from, packages } = await library()
        return { from, names: (await packages()).sort() }
      },
      classes: async (params) => (await (await library()).classesOf(params.package)).sort(),
      methods: async ({ className }) => methodsOf(await library(), className),
      protocols: async ({ className }) => protocolsOf(await library(), className),
      source: async ({ ref }) => (await find(ref, (each) => findSource(each, ref))).tonel,
      methodCode: ({ ref }) => find(ref, (each) => codeOfMethod(each, binding.find(), ref)),
    },
    controls: {
      acceptMethod: async (edit) => acceptMethod((await binding.use()).as({ kind: 'human' }), edit),
      rebindImage: () => binding.rebind(),
    },
  }
}

/** Questions about all of the code. The topic's files answer where its image cannot. */
function searchFeature(topic: TopicContext, binding: ImageBinding): TopicFeature {
  const srcDir = async (): Promise<string> => sourceDirOf(await topic.directory())

  async function catalog(): Promise<Catalog> {
    const image = binding.find()
    return (image && (await imageCatalog(image))) ?? folderCatalog(await srcDir())
  }

  async function ownPackages(): Promise<string[]> {
    const { packages } = topic.card()
    // A folder that cannot be read must not keep anyone from searching the image.
    return packages.length > 0
      ? packages
      : srcDir()
          .then(packagesIn)
          .catch(() => [])
  }

  return {
    queries: {
      ownPackages,
      async findNames({ text }) {
        // The package list asks this before anything is typed, which is not worth reading the code.
        if (text.trim() === '') return firstOf(binding.find() ? 'image' : 'files', [], MOST_NAMES)
        const found = await catalog()
        return firstOf(found.from, await findNames(found, await ownPackages(), text), MOST_NAMES)
      },
      async usages({ kind, name }) {
        const image = binding.find()
        const methods = await (image
          ? usagesInImage(image, kind, name)
          : usagesInFolder(await srcDir(), kind, name))
        return firstOf(image ? 'image' : 'files', ownFirst(methods, await ownPackages()), MOST_ROWS)
      },
      async hierarchy({ className }) {
        const { from, classes } = await catalog()
        return firstOf(from, new Hierarchy(classes).around(className), MOST_ROWS)
      },
      async hasTests({ kind, name }) {
        const classes = await binding.find()?.loader.classes()
        if (!classes) return null
        const hierarchy = new Hierarchy(classes)
        return classes
          .filter((each) => (kind === 'class' ? each.name : each.package) === name)
          .some((each) => hierarchy.ancestorsOf(each.name).includes('TestCase'))
      },
    },
  }
}

function firstOf<Row>(
  from: Catalog['from'],
  all: readonly Row[],
  limit: number,
): { from: Catalog['from']; rows: Row[]; total: number } {
  return { from, rows: all.slice(0, limit), total: all.length }
}
