# One image for the dashboard and for Spark's master and worker, so that they agree on Spark's version and the user.
FROM python:3.12.8-slim-bookworm

RUN apt-get update \
    && apt-get install --yes --no-install-recommends openjdk-17-jre-headless procps \
    && rm -rf /var/lib/apt/lists/*

COPY . /source
RUN pip install --no-cache-dir --constraint /source/requirements.lock /source \
    && rm -rf /source \
    && useradd --create-home --uid 1000 lpami \
    && install --directory --owner lpami --mode 700 /data /cache

USER lpami
WORKDIR /home/lpami
ENV LPAMI_HOME=/data LPAMI_CACHE=/cache/lpami HF_HOME=/cache/huggingface \
    SPARK_HOME=/usr/local/lib/python3.12/site-packages/pyspark
