# Adds R and its usual packages, from conda-forge, to the image that Dockerfile makes.
ARG BASE
ARG MICROMAMBA=mambaorg/micromamba:2

FROM ${MICROMAMBA} AS micromamba

FROM ${BASE} AS packages
LABEL causalverify.stage=download
USER root
COPY --from=micromamba /bin/micromamba /bin/micromamba
COPY . /build
RUN . /build/network.sh \
    && micromamba create --quiet --yes --always-copy --root-prefix /build/cache --prefix /opt/r \
        --override-channels --channel conda-forge --file /build/r-packages.txt \
    && rm -rf /build/cache /opt/r/conda-meta/*

FROM ${BASE}
COPY --from=packages /opt/r /opt/r
ENV PATH=/opt/python/bin:/usr/local/bin:/usr/bin:/bin:/opt/r/bin
