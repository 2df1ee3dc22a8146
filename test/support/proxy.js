import { once } from 'node:events';
import net from 'node:net';

/** Like a Service: a new connection goes to one of `ports`, and an open one stays where it is. */
export async function tcpProxy(...ports) {
  const sockets = new Set();
  const proxy = { ports, connections: 0 };
  const server = net.createServer((client) => {
    const upstream = net.connect(proxy.ports[proxy.connections++ % proxy.ports.length], '127.0.0.1');
    for (const [from, to] of [
      [client, upstream],
      [upstream, client],
    ]) {
      sockets.add(from);
      from
        .setNoDelay()
        .on('error', () => to.destroy())
        .on('close', () => sockets.delete(from))
        .pipe(to);
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return Object.assign(proxy, {
    port: server.address().port,
    close() {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  });
}
