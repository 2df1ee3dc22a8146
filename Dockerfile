# Any image with Node 24, npm and a shell.
ARG BASE_IMAGE=node:24-bookworm-slim

FROM ${BASE_IMAGE} AS build
WORKDIR /app
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts
COPY tsconfig.json ./
COPY scripts scripts
COPY src src
RUN npm run build && npm ci --omit=dev --ignore-scripts

FROM ${BASE_IMAGE}
ENV NODE_ENV=production
WORKDIR /app
COPY --from=build /app/package.json ./
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/dist dist
# Numeric, so that runAsNonRoot can verify it. Any other uid works too, since nothing is written.
USER 65532:65532
EXPOSE 8443 8080
# No shell and no npm in between, so that SIGTERM reaches the server.
# Left alone, Node 24 spends 100 MB more on its young generation under load.
ENTRYPOINT ["node", "--max-semi-space-size=8", "/app/dist/bin/skewguard.js"]
CMD ["--help"]
