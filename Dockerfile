# The Argo CD sidecar. It is built on Argo CD's image, so that helm and kustomize are Argo CD's own versions.
ARG BUILD_IMAGE=debian:12-slim
ARG ARGOCD_IMAGE=quay.io/argoproj/argocd:v3.4.3

FROM ${BUILD_IMAGE} AS build
WORKDIR /src
COPY scripts/setup scripts/setup
RUN scripts/setup build
COPY CMakeLists.txt CMakePresets.json ./
COPY cmake cmake
COPY engine engine
COPY plugin plugin
RUN cmake --preset release -DRENDERGATE_TESTS=OFF \
 && cmake --build --preset release --parallel "$(nproc)" \
 && strip build/rendergate

FROM ${ARGOCD_IMAGE}
COPY --from=build /src/build/rendergate /usr/local/bin/rendergate
COPY argocd-cmp/plugin.yaml /home/argocd/cmp-server/config/plugin.yaml
USER 999
