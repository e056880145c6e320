import './completion.css'
import type { VNode } from 'preact'
import { useId, useMemo } from 'preact/hooks'
import { count } from '../ui/count.ts'
import { Completer, type CompletionSource, type Suggestion } from './completion.ts'

interface Completing {
  /** Render it in a positioned ancestor of the field. It opens above that ancestor. */
  readonly popup: VNode
  /** Attributes to spread on the field. */
  readonly attributes: {
    readonly 'aria-autocomplete': 'list'
    readonly 'aria-controls'?: string
    readonly 'aria-activedescendant'?: string
  }
  /** Call it after each edit by the user. */
  update(field: HTMLTextAreaElement): void
  close(): void
  /** Returns whether the popup handled the key. */
  takesKey(event: KeyboardEvent): boolean
}

const CARET_KEYS = ['ArrowLeft', 'ArrowRight', 'ArrowUp', 'ArrowDown', 'Home', 'End', 'Enter']

/** A popup of suggestions for a text field, which keeps the focus throughout. */
export function useCompletion(
  sources: readonly CompletionSource[],
  replace: (start: number, end: number, text: string) => void,
): Completing {
  const completion = useMemo(() => new Completer(sources), [sources])
  const id = useId()
  const offer = completion.offer.value
  const active = completion.active.value
  const close = (): void => completion.close()

  function accept({ text, final }: Suggestion): void {
    if (offer) replace(offer.caret - offer.typed.length, offer.caret, final ? `${text} ` : text)
    completion.continueFrom({ text, final })
  }

  function actionFor({ key, shiftKey, metaKey, ctrlKey }: KeyboardEvent): (() => void) | undefined {
    const chosen = offer?.suggestions[active]
    if (!chosen || shiftKey || metaKey || ctrlKey) return undefined
    if (key === 'ArrowDown') return () => completion.move(1)
    if (key === 'ArrowUp') return () => completion.move(-1)
    if (key === 'Escape') return close
    // With nothing left to complete, Enter keeps its usual meaning.
    const accepts = key === 'Tab' || (key === 'Enter' && chosen.text !== offer?.typed)
    return accepts ? () => accept(chosen) : undefined
  }

  function takesKey(event: KeyboardEvent): boolean {
    const action = actionFor(event)
    if (action) {
      event.preventDefault()
      action()
    } else if (CARET_KEYS.includes(event.key)) close()
    return action !== undefined
  }

  const popup = (
    <>
      <p class="visually-hidden" aria-live="polite">
        {offer && count(offer.suggestions.length, 'suggestion')}
      </p>
      {offer && (
        <div
          id={id}
          class="popover completions"
          role="listbox"
          aria-label={offer.source.label}
          onMouseDown={(event) => event.preventDefault()}
        >
          {offer.suggestions.map((suggestion, index) => (
            <button
              class="row-button"
              key={suggestion.text}
              ref={index === active ? reveal : undefined}
              id={`${id}-${index}`}
              type="button"
              role="option"
              tabIndex={-1}
              aria-selected={index === active}
              onClick={() => accept(suggestion)}
            >
              <span class="truncate">{suggestion.text}</span>
              {suggestion.detail && <small class="truncate">{suggestion.detail}</small>}
            </button>
          ))}
        </div>
      )}
    </>
  )

  return {
    popup,
    attributes: {
      'aria-autocomplete': 'list',
      'aria-controls': offer && id,
      'aria-activedescendant': offer && `${id}-${active}`,
    },
    close,
    update: ({ value, selectionEnd }) => completion.update(value, selectionEnd),
    takesKey,
  }
}

function reveal(option: HTMLElement | null): void {
  option?.scrollIntoView({ block: 'nearest' })
}
