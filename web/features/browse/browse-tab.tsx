import './browse.css'
import type { VNode } from 'preact'
import { type Place, useBrowser } from './browser-state.ts'
import { Finder } from './finder.tsx'
import { ClassList, HierarchyList, MethodList, UsageList } from './levels.tsx'
import { MethodView, NewMethod, TonelSource } from './method-view.tsx'
import { PlaceBar } from './place-bar.tsx'
import { RunAllTests, TestResults } from './test-results.tsx'

export function BrowseTab(): VNode {
  const { id, place, from } = useBrowser().current.value
  return (
    <>
      {from ? <PlaceBar place={place} from={from.place} /> : <RunAllTests />}
      <TestResults />
      <Screen key={id} place={place} />
    </>
  )
}

function Screen({ place }: { place: Place }): VNode {
  switch (place.kind) {
    case 'packages':
    case 'find':
      return <Finder takesFocus={place.kind === 'find'} />
    case 'package':
      return <ClassList of={place.name} />
    case 'class':
      return <MethodList of={place.name} />
    case 'hierarchy':
      return <HierarchyList of={place.name} />
    case 'senders':
    case 'implementors':
    case 'references':
      return <UsageList kind={place.kind} name={place.name} />
    case 'definition':
      return <TonelSource of={place.ref} />
    case 'method':
      return <MethodView of={place.ref} />
    case 'newMethod':
      return <NewMethod of={place.ref} />
  }
}
