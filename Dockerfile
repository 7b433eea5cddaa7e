FROM python:3.13-slim AS build
RUN python -m venv /opt/neural-kwic
ENV PATH=/opt/neural-kwic/bin:$PATH PIP_NO_CACHE_DIR=1
# PyPI's torch for Linux brings several GB of GPU libraries.
RUN pip install torch==2.13.0 --index-url https://download.pytorch.org/whl/cpu
COPY . /source
RUN pip install "/source[server,teacher,word2vec]"

FROM python:3.13-slim
COPY --from=build /opt/neural-kwic /opt/neural-kwic
RUN useradd --create-home --uid 1000 kwic && install -d -o kwic -g kwic -m 700 /data /cache
USER 1000
WORKDIR /home/kwic
# Teacher models and compiled code go to /cache, which all containers share.
ENV PATH=/opt/neural-kwic/bin:$PATH \
    NEURAL_KWIC_DATA_DIR=/data \
    HF_HOME=/cache/huggingface \
    NUMBA_CACHE_DIR=/cache/numba
VOLUME /data /cache
EXPOSE 8000
HEALTHCHECK --interval=15s --timeout=10s --start-period=60s \
    CMD ["python", "-c", "import http.client as h; c = h.HTTPConnection('127.0.0.1', 8000); c.request('GET', '/healthz'); assert c.getresponse().status == 200"]
ENTRYPOINT ["neural-kwic"]
CMD ["serve", "--host", "0.0.0.0", "--no-browser"]
