import { readFile, rm } from 'node:fs/promises'
import { basename } from 'node:path'
import * as z from 'zod/mini'
import type { CodeRef } from '../../shared/protocol/image.ts'
import { isProblem, Problem } from '../../shared/protocol/problem.ts'
import { withReadableMethods } from './code.ts'
import type { Interop } from './interop.ts'
import { fromImageText } from './line-ends.ts'
import {
  otherDisk,
  plainName,
  readPackage,
  withScratchFolder,
  writePackage,
} from './package-files.ts'
import { narrowTo, parseTestReport, TESTS_DEADLINE_MS } from './test-report.ts'
import type { FoundMethod, StockImage } from './types.ts'

const IMPORT_DEADLINE_MS = 120_000
const INSTALL_DEADLINE_MS = 600_000

const Names = z.array(z.string())
const Found = z.array(z.object({ class: z.string(), method: z.string(), package: z.string() }))
const Screen = z.object({ screenshot: z.string() })

const SEARCHES = {
  classes: ['/search-classes-like', 'class_name_query'],
  traits: ['/search-traits-like', 'trait_name_query'],
  methods: ['/search-methods-like', 'method_name_query'],
} as const

type Query = Record<string, string>

/** The interop server's own routes. It does not queue calls, so the caller must order them. */
export function stockImage(interop: Interop): StockImage {
  const names = (route: string, query?: Query): Promise<string[]> =>
    interop.call({ route, query, result: Names })
  const text = (route: string, query: Query, deadlineMs?: number): Promise<string> =>
    interop.call({ route, query, deadlineMs, result: z.string() }).then(fromImageText)
  const methods = async (route: string, query: Query): Promise<FoundMethod[]> => {
    const found = await interop.call({ route, query, result: Found })
    return found.map((each) => ({ ...refTo(each.class, each.method), package: each.package }))
  }

  return {
    packages: () => names('/list-packages'),
    classesOf: (name) => names('/list-classes', { package_name: name }),
    extendedClassesOf: (name) => names('/list-extended-classes', { package_name: name }),
    methodsOf: async (name) =>
      (await names('/list-methods', { package_name: name })).map((printed) => {
        const at = printed.indexOf('>>#')
        return refTo(printed.slice(0, at), printed.slice(at + '>>#'.length))
      }),
    classSource: (name) =>
      text('/get-class-source', { class_name: name }).then(
        (tonel) => withReadableMethods(tonel, `${name} in the image`),
        ifAbsent,
      ),
    classComment: (name) => text('/get-class-comment', { class_name: name }).catch(ifAbsent),
    methodSource: ({ className, classSide, selector }) =>
      text('/get-method-source', {
        class_name: className,
        method_name: selector,
        is_class_method: String(classSide),
      }).catch(ifAbsent),
    namesLike: (kind, prefix) => names(SEARCHES[kind][0], { [SEARCHES[kind][1]]: prefix }),
    implementors: (selector) => methods('/search-implementors', { method_name: selector }),
    senders: (selector) => methods('/search-references', { program_symbol: selector }),
    referencesTo: (name) => methods('/search-references-to-class', { class_name: name }),

    async exportPackage(name) {
      // Monticello may answer an empty snapshot for a name that it does not know.
      if (!(await names('/list-packages')).includes(name)) return undefined
      return withScratchFolder(async (path) => {
        await text('/export-package', { package_name: plainName(name), path })
        const files = await readPackage(path, name).catch(otherDisk)
        return new Map(
          [...files].map(([file, tonel]) => [
            file,
            withReadableMethods(tonel, `${file} in the image's ${name}`),
          ]),
        )
      })
    },

    importPackage: (name, files) =>
      withScratchFolder(async (path) => {
        await writePackage(path, name, files)
        await text('/import-package', { package_name: name, path }, IMPORT_DEADLINE_MS)
      }),

    installProject(name, url, groups = '') {
      const query = { project_name: name, repository_url: url, load_groups: groups }
      return text('/install-project', query, INSTALL_DEADLINE_MS)
    },

    async runTests(target) {
      if ('package' in target) {
        const query = { package_name: target.package }
        return parseTestReport(await text('/run-package-test', query, TESTS_DEADLINE_MS))
      }
      const { className, selector } = target
      if (selector)
        await text('/get-method-source', { class_name: className, method_name: selector })
      const query = { class_name: className }
      const report = parseTestReport(await text('/run-class-test', query, TESTS_DEADLINE_MS))
      return selector ? narrowTo(report, `${className}>>#${selector}`) : report
    },

    async screenshot() {
      const { screenshot } = await interop.call({ route: '/read-screen', result: Screen })
      if (!/^pharo-ui-.*\.png$/.test(basename(screenshot))) {
        throw new Problem('invalid', `The image named ${screenshot}, which is not a screenshot.`)
      }
      const png = await readFile(screenshot).catch(otherDisk)
      // The server never deletes its captures. One that we may not delete does no harm.
      await rm(screenshot).catch(() => {})
      return new Uint8Array(png)
    },

    describeScreen(target) {
      const query = { target_type: target, capture_screenshot: 'false' }
      return interop.call({ route: '/read-screen', query, result: z.unknown() })
    },
  }
}

/** `owner` is `Foo`, `Foo class` or `TFoo classTrait`. */
function refTo(owner: string, selector: string): Required<CodeRef> {
  const [className = owner, side] = owner.split(' ')
  return { className, classSide: side !== undefined, selector }
}

function ifAbsent(error: unknown): undefined {
  if (isProblem(error, 'notFound')) return undefined
  throw error
}
