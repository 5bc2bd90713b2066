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
COPY --from=build /source/deploy/healthcheck.py /opt/healthcheck.py
ENV PATH=/opt/lab/bin:/usr/local/bin:/usr/bin:/bin
USER 10001:10001
EXPOSE 8000
HEALTHCHECK --interval=30s --timeout=5s --start-period=10s \
    CMD ["python", "/opt/healthcheck.py"]
# Options after the image's name replace CMD and come last, so they win over these.
ENTRYPOINT ["backprop-lab", "serve", "--host", "0.0.0.0", "--no-browser", "--workers", "2"]
CMD ["--port", "8000"]
