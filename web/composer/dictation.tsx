import { useSignal } from '@preact/signals'
import type { VNode } from 'preact'
import { useEffect } from 'preact/hooks'
import { readLocal, writeLocal } from '../platform/local-text.ts'
import type { Draft } from '../state/draft.ts'
import { IconButton } from '../ui/button.tsx'
import { FormDialog } from '../ui/form.tsx'
import { toast } from '../ui/toast.tsx'
import { Recogniser } from './speech.ts'

const AGREED = 'dictation-agreed'

const TROUBLE: Record<string, string> = {
  'not-allowed': 'The microphone is blocked. Allow it for this site.',
  'audio-capture': 'No microphone was found. Connect one, or type.',
  'no-speech': 'Nothing was heard. Tap the microphone and speak.',
  network: "The browser's speech service cannot be reached. Use your keyboard's dictation.",
}

/** Puts what is said in the draft, and never sends it. */
export function Dictation({ draft }: { draft: Draft }): VNode {
  const listening = useSignal<InstanceType<NonNullable<typeof Recogniser>> | undefined>(undefined)
  const asking = useSignal(false)
  useEffect(() => () => listening.peek()?.abort(), [])

  function listen(): void {
    if (!Recogniser) return
    const recognition = new Recogniser()
    recognition.lang = navigator.language
    // Android repeats earlier phrases in each result of a continuous session.
    recognition.continuous = !/Android/.test(navigator.userAgent)
    recognition.onresult = ({ resultIndex, results }) => {
      for (const result of Array.from(results).slice(resultIndex)) {
        const phrase = result[0]?.transcript.trim()
        if (result.isFinal && phrase) draft.insertWord(phrase)
      }
    }
    recognition.onerror = ({ error }) => {
      if (error === 'aborted') return
      toast(TROUBLE[error] ?? `Dictation failed (${error}). Use your keyboard's dictation.`)
    }
    recognition.onend = () => (listening.value = undefined)
    recognition.start()
    listening.value = recognition
  }

  function toggle(): void {
    if (listening.value) listening.value.stop()
    else if (readLocal(AGREED)) listen()
    else asking.value = true
  }

  function agree(): void {
    writeLocal(AGREED, 'yes')
    listen()
  }

  return (
    <>
      <IconButton
        class="dictate"
        icon="microphone"
        label="Dictate"
        variant={listening.value ? 'primary' : 'quiet'}
        aria-pressed={listening.value !== undefined}
        onClick={toggle}
      />
      {asking.value && (
        <FormDialog
          title="Dictation"
          verb="Start dictating"
          action={agree}
          onClose={() => (asking.value = false)}
        >
          <p>
            Your browser turns speech into text, and may send the sound to its maker, such as Google
            or Apple. Pharo Relay's encryption does not cover that.
          </p>
        </FormDialog>
      )}
    </>
  )
}
