# From the checkout's root: docker build --file deploy/docker/Dockerfile --tag unrest:local .
ARG BASE=debian:12-slim

FROM ${BASE} AS build
WORKDIR /source
COPY . .
RUN ./run package

FROM ${BASE}
RUN --mount=from=build,source=/source/build/packages,target=/packages \
    apt-get update \
    && apt-get install --yes --no-install-recommends /packages/unrest_*.deb \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --home-dir /var/lib/unrest --create-home --shell /usr/sbin/nologin unrest
# As numbers, so that Kubernetes can tell that it is not root.
USER 10001:10001
WORKDIR /var/lib/unrest
EXPOSE 8377
ENTRYPOINT ["unrest"]
CMD ["monitor", "/etc/unrest/unrest.yaml"]
