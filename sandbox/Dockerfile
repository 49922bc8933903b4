# The runtime for Python scripts. `causalverify sandbox build` supplies the files that it copies: the libraries and their
# versions, and network.sh with the user's mirrors. Nothing of causalverify goes in; the worker is sent at run time.
ARG BASE=python:3.13-slim

FROM ${BASE} AS system
# LightGBM, which econml imports, needs libgomp.
RUN missing=""; \
    python3 -c "import ensurepip, venv" 2>/dev/null || missing="python3 python3-venv"; \
    ldconfig -p | grep -q libgomp.so.1 || missing="$missing libgomp1"; \
    if [ -n "$missing" ]; then \
        apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends $missing \
        && rm -rf /var/lib/apt/lists/*; \
    fi

FROM system AS libraries
LABEL causalverify.stage=download
COPY . /build
# Some libraries have no wheel for ARM, so a compiler is fetched if the first try fails. Bytecode is compiled now,
# since a read-only image could never keep it.
RUN . /build/network.sh && python3 -m venv /opt/python \
    && install="/opt/python/bin/pip install --no-cache-dir --disable-pip-version-check --progress-bar off --compile \
        -r /build/requirements.txt -c /build/constraints.txt" \
    && { $install --only-binary econml \
        || { apt-get update -qq && apt-get install -qq --no-install-recommends g++ python3-dev && $install; }; }

FROM system
RUN python3 -m compileall -q -x "/(test|lib2to3|site-packages)/" "$(python3 -c 'import os; print(os.path.dirname(os.__file__))')"
COPY --from=libraries /opt/python /opt/python
ENV PATH=/opt/python/bin:/usr/local/bin:/usr/bin:/bin
ARG BASE
LABEL causalverify.base=${BASE}
USER 65534:65534
