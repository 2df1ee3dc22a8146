import fastify, { type FastifyInstance } from 'fastify';
import type { Registry } from 'prom-client';
import { TIMEOUTS } from './webhook.js';

/** Plain HTTP on its own port, so that kubelet and Prometheus need no client certificate. */
export function buildProbes(registry: Registry, isReady: () => boolean): FastifyInstance {
  const app = fastify({
    http: { connectionsCheckingInterval: 1000 },
    requestTimeout: TIMEOUTS.requestMs,
    forceCloseConnections: true,
    bodyLimit: 1024,
  });
  app.server.headersTimeout = TIMEOUTS.headersMs;
  app.get('/healthz', () => 'ok\n');
  app.get('/readyz', (_, reply) => (isReady() ? reply.send('ok\n') : reply.code(503).send('not ready\n')));
  app.get('/metrics', async (_, reply) => reply.type(registry.contentType).send(await registry.metrics()));
  return app;
}
