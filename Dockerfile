# The Argo CD sidecar. It is built on Argo CD's image, so that helm and kustomize are Argo CD's own versions.
ARG BUILD_IMAGE=debian:12-slim
ARG ARGOCD_IMAGE=quay.io/argoproj/argocd:v3.4.3

FROM ${BUILD_IMAGE} AS build
WORKDIR /src
COPY scripts/setup scripts/setup
RUN scripts/setup build
COPY CMakeLists.txt CMakePresets.json LICENSE ./
COPY cmake cmake
COPY engine engine
COPY packaging packaging
COPY plugin plugin
COPY schemas schemas
RUN cmake --preset release -DRENDERGATE_TESTS=OFF \
 && cmake --build --preset release --parallel "$(nproc)" \
 && cmake --install build --strip --prefix installed

FROM ${ARGOCD_IMAGE}
COPY --from=build /src/installed /usr/local
COPY argocd-cmp/plugin.yaml /home/argocd/cmp-server/config/plugin.yaml
USER 999
