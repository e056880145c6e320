/** The part of the Web Speech API that dictation uses. */
interface Recognition {
  lang: string
  continuous: boolean
  onresult: (event: { resultIndex: number; results: SpeechRecognitionResultList }) => void
  onerror: (event: { error: string }) => void
  onend: () => void
  start(): void
  stop(): void
  abort(): void
}

type Recogniser = new () => Recognition
const browser = globalThis as {
  SpeechRecognition?: Recogniser
  webkitSpeechRecognition?: Recogniser
}

/** Undefined where the browser cannot take dictation. */
export const Recogniser = browser.SpeechRecognition ?? browser.webkitSpeechRecognition
