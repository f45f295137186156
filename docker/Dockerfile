# From the root of the checkout: docker build -f docker/Dockerfile -t uir-oracle .
ARG BASE=docker.io/library/debian:12-slim

FROM $BASE AS build
WORKDIR /source
COPY cmake/packages/build.txt .
RUN apt-get update && xargs apt-get install --yes --no-install-recommends <build.txt
COPY . .
RUN cmake -S . -B /build -G Ninja -DUIR_TESTS=OFF \
 && cmake --build /build \
 && cpack --config /build/CPackConfig.cmake -G DEB

FROM $BASE
# Debian packages that students' compilers are built and run with, such as "g++ make ocaml-nox".
ARG TOOLCHAINS="make python3"
RUN --mount=from=build,source=/build/packages,target=/packages \
    apt-get update \
 && apt-get install --yes --no-install-recommends /packages/*.deb $TOOLCHAINS \
 && rm -rf /var/lib/apt/lists/* /var/cache/apt/* \
 && useradd --uid 8411 --home-dir /data uir \
 && install -d -o uir -g uir -m 0700 /data

# The database and the cache lie under the home folder, so no command needs --db.
USER uir
ENV HOME=/data
WORKDIR /data
VOLUME /data
EXPOSE 8411
HEALTHCHECK --interval=15s --timeout=5s CMD ["curl", "--fail", "--silent", "http://127.0.0.1:8411/healthz"]
ENTRYPOINT ["uir-server"]
CMD ["serve", "--host", "0.0.0.0"]
