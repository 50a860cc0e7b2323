import { expose } from 'comlink'

const PEERS = import.meta.glob('./peers/*.ts')
let peer

expose({
  async load(name) {
    peer = await PEERS[`./peers/${name}.ts`]()
  },
  run: (job) => peer.run(job),
})
