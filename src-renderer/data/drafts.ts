import { create } from 'zustand'
import { persist } from 'zustand/middleware'

const useDrafts = create<Partial<Record<string, string>>>()(persist(() => ({}), { name: 'drafts' }))

/** Text that is typed but not sent. It outlives its screen and the app, until it is set to nothing. */
export function useDraft(key: string): [string, (text: string) => void] {
  return [
    useDrafts((drafts) => drafts[key] ?? ''),
    (text) => useDrafts.setState({ [key]: text || undefined }),
  ]
}

/** The same for a form's values. Setting null goes back to `initial`. */
export function useFormDraft<Values>(
  key: string,
  initial: Values,
): [Values, (values: Values | null) => void] {
  const [json, setJson] = useDraft(key)
  return [
    json ? (JSON.parse(json) as Values) : initial,
    (values) => setJson(values ? JSON.stringify(values) : ''),
  ]
}

/** Takes what was sent out of the draft, and keeps whatever has been typed after it since. */
export function clearSent(key: string, sent: string): void {
  const text = useDrafts.getState()[key]
  if (text?.startsWith(sent)) useDrafts.setState({ [key]: text.slice(sent.length) || undefined })
}
