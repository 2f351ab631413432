import { colour } from './colouring.ts'

addEventListener('message', ({ data, ports }: MessageEvent<Parameters<typeof colour>>) => {
  ports[0]?.postMessage(colour(...data))
})
