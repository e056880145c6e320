import './browse.css'
import type { VNode } from 'preact'
import { useLayoutEffect } from 'preact/hooks'
import { useImage } from '../../image/image-state.ts'
import { innerLevel } from '../../state/router.ts'
import { IconButton } from '../../ui/button.tsx'
import { ControlButton } from '../../ui/control-button.tsx'
import { type CodeLocation, useBrowser } from './browser-state.ts'
import { ClassList, MethodList, MethodSource, PackageList } from './levels.tsx'
import { RunAllTests, TestResults, useTests } from './test-results.tsx'

export function BrowseTab(): VNode {
  const place = useBrowser().place.value
  return (
    <>
      {place.package ? <PlaceBar place={place} inPackage={place.package} /> : <RunAllTests />}
      <TestResults />
      <Level place={place} />
    </>
  )
}

function Level({ place }: { place: CodeLocation }): VNode {
  if (place.source) return <MethodSource of={place.source} />
  if (place.className) return <MethodList of={place.className} place={place} />
  return place.package ? <ClassList of={place.package} /> : <PackageList />
}

function PlaceBar({ place, inPackage }: { place: CodeLocation; inPackage: string }): VNode {
  const browser = useBrowser()
  const tests = useTests()
  const { imageBlocker } = useImage()
  const { className, source } = place
  const { title, parent, up } = describe(place, inPackage)
  const selector = source?.classSide ? undefined : source?.selector
  const oneTest = selector?.startsWith('test') ? selector : undefined
  const target = className ? { className, selector: oneTest } : { package: inPackage }
  function goUp(): void {
    browser.place.value = up
  }
  useLayoutEffect(() => {
    innerLevel.leave = goUp
    return () => (innerLevel.leave = undefined)
  })
  return (
    <div class="place-bar">
      <IconButton data-harmless icon="back" label={`Back to ${parent}`} onClick={goUp} />
      <div>
        <p class="hint truncate">{parent}</p>
        <h2 class="truncate">{title}</h2>
      </div>
      {(!source || oneTest) && (
        <ControlButton
          variant="quiet"
          icon="play"
          blocker={imageBlocker}
          busy={tests.task.state.value.busy}
          onClick={() => tests.run(title, [target])}
        >
          {oneTest ? 'Run test' : 'Run tests'}
        </ControlButton>
      )}
    </div>
  )
}

function describe(
  { className, source }: CodeLocation,
  inPackage: string,
): { title: string; parent: string; up: CodeLocation } {
  if (!className) return { title: inPackage, parent: 'Packages', up: {} }
  if (!source) return { title: className, parent: inPackage, up: { package: inPackage } }
  return {
    title: source.selector ?? 'Class definition',
    parent: source.classSide ? `${className} class` : className,
    up: { package: inPackage, className },
  }
}
