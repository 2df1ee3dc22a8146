// The ceiling for any Fastify webhook: it parses a review and allows it.
import { readFileSync } from 'node:fs';
import fastify from 'fastify';

const [port, cert, key] = process.argv.slice(2);
const app = fastify({ https: { cert: readFileSync(cert), key: readFileSync(key) } });
app.post('/', ({ body }) => ({
  apiVersion: body.apiVersion,
  kind: body.kind,
  response: { uid: body.request.uid, allowed: true },
}));
await app.listen({ host: '127.0.0.1', port: Number(port) });
