import { useEffect } from 'react'

/** When `state` changes and takes the focused control away, the screen itself gets the focus. */
export function useFocusKept(state: string): void {
  useEffect(() => {
    if (document.activeElement === document.body) document.querySelector('main')?.focus()
  }, [state])
}
