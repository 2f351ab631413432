import { contextBridge, ipcRenderer } from 'electron'
import type { Change } from '#shared/change.ts'
import type { Bridge } from '#shared/contract/index.ts'

const bridge: Bridge = {
  call: (method, input) => ipcRenderer.invoke('call', method, input),
  subscribe(listener) {
    const receive = (_event: unknown, changes: Change[]): void => listener(changes)
    ipcRenderer.on('changes', receive)
    return () => ipcRenderer.off('changes', receive)
  },
}

contextBridge.exposeInMainWorld('forge', bridge)
