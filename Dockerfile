ARG BASE=python:3.11-slim

FROM ${BASE} AS build
# To build with no network, mount a folder of wheels and name it here.
ARG PIP_FIND_LINKS
ARG PIP_NO_INDEX=0
COPY . /source
RUN python -m venv /opt/lab \
    && /opt/lab/bin/pip install --no-cache-dir --constraint /source/constraints.txt "/source[onnx]"

FROM ${BASE}
COPY --from=build /opt/lab /opt/lab
ENV PATH=/opt/lab/bin:/usr/local/bin:/usr/bin:/bin
USER 10001:10001
EXPOSE 8000
HEALTHCHECK --interval=30s --timeout=5s --start-period=10s \
    CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"]
ENTRYPOINT ["backprop-lab", "serve", "--host", "0.0.0.0", "--no-browser"]
CMD ["--workers", "2"]
