/** The part of the `x11` package that Forge uses. It ships no types. */
declare module 'x11/lib/xcore.js' {
  type Answer = (error: Error | null, value: number) => void

  interface Client {
    screenNum: number
    InternAtom(onlyIfExists: boolean, name: string, answer: Answer): void
    GetSelectionOwner(atom: number, answer: Answer): void
    terminate(): void
    on(event: 'error', listener: (error: Error) => void): void
  }

  export function createClient(
    options: { display: string; shm: false },
    ready: (error?: Error) => void,
  ): Client
}
