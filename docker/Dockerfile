# From the repository's root: docker build -f docker/Dockerfile -t gavel .
# The build image's glibc must be no newer than the runtime image's.
ARG NODE_IMAGE=docker.io/library/node:24-trixie-slim
ARG RUST_IMAGE=docker.io/library/rust:1.95-trixie
ARG RUNTIME_IMAGE=gcr.io/distroless/cc-debian13

FROM ${NODE_IMAGE} AS node

FROM ${RUST_IMAGE} AS build
COPY --from=node /usr/local/bin/node /usr/local/bin/node
COPY --from=node /usr/local/lib/node_modules/npm /usr/local/lib/node_modules/npm
RUN ln -sf ../lib/node_modules/npm/bin/npm-cli.js /usr/local/bin/npm
WORKDIR /src
COPY . .
RUN scripts/build-web \
    && cargo build --release --locked \
    && install -D -s target/release/gavel /out/gavel \
    && mkdir /out/data

FROM ${RUNTIME_IMAGE}
COPY --from=build /out/gavel /usr/local/bin/gavel
COPY --from=build --chown=65532:65532 /out/data /data
USER 65532:65532
WORKDIR /data
# The admin address is loopback, or it would be public on the host's network.
ENV GAVEL_LISTEN=0.0.0.0:7777 \
    GAVEL_HTTP=0.0.0.0:7780 \
    GAVEL_ADMIN_HTTP=127.0.0.1:7781 \
    GAVEL_DATA_DIR=/data \
    GAVEL_CACHE_DIR=/data/cache
VOLUME /data
EXPOSE 7777/udp 7780
HEALTHCHECK --interval=10s --timeout=6s --start-period=20s CMD ["/usr/local/bin/gavel", "health"]
ENTRYPOINT ["/usr/local/bin/gavel"]
CMD ["serve"]
