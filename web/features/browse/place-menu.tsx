import { useSignal } from '@preact/signals'
import type { VNode } from 'preact'
import type { CodeRef } from '../../../shared/protocol/image.ts'
import { Menu, MenuItem } from '../../ui/menu.tsx'
import { RefactorDialog } from '../refactor/index.ts'
import { type Place, useBrowser } from './browser-state.ts'

export function PlaceMenu({ place }: { place: Place }): VNode {
  const { restart, replace } = useBrowser()
  const isRefactoring = useSignal(false)
  const code = codeAt(place)
  return (
    <>
      <Menu icon="more" label="Browser menu">
        {code && place.kind !== 'class' && (
          <GoTo place={{ kind: 'class', name: code.className }}>{`Browse ${code.className}`}</GoTo>
        )}
        {code && <MenuItem onSelect={() => (isRefactoring.value = true)}>Refactor…</MenuItem>}
        {code && <ClassItems name={code.className} />}
        <GoTo place={{ kind: 'find' }}>Find…</GoTo>
        <MenuItem onSelect={restart}>All packages</MenuItem>
      </Menu>
      {code && isRefactoring.value && (
        <RefactorDialog
          of={code}
          onClose={() => (isRefactoring.value = false)}
          onApplied={(ref) =>
            replace(ref.selector ? { kind: 'method', ref } : { kind: 'class', name: ref.className })
          }
        />
      )}
    </>
  )
}

/** The class or method that a screen is about. */
function codeAt(place: Place): CodeRef | undefined {
  if (place.kind === 'class') return { className: place.name, classSide: false }
  return place.kind === 'method' || place.kind === 'definition' ? place.ref : undefined
}

function ClassItems({ name }: { name: string }): VNode {
  const newMethod = (classSide: boolean): Place => {
    return { kind: 'newMethod', ref: { className: name, classSide } }
  }
  return (
    <>
      <GoTo place={{ kind: 'hierarchy', name }}>Hierarchy</GoTo>
      <GoTo place={{ kind: 'references', name }}>References to the class</GoTo>
      <GoTo place={newMethod(false)}>New method</GoTo>
      <GoTo place={newMethod(true)}>New class-side method</GoTo>
    </>
  )
}

function GoTo({ place, children }: { place: Place; children: string }): VNode {
  const { enter } = useBrowser()
  return <MenuItem onSelect={() => enter(place)}>{children}</MenuItem>
}
