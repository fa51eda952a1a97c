FROM python:3.11-slim AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/turnout \
    && /opt/turnout/bin/pip install --no-cache-dir -c constraints.txt .

FROM python:3.11-slim
# For share images in Chinese.
RUN apt-get update \
    && apt-get install -y --no-install-recommends fonts-noto-cjk \
    && rm -rf /var/lib/apt/lists/*
COPY --from=build /opt/turnout /opt/turnout
RUN useradd --uid 10001 --create-home --home-dir /data turnout
ENV PATH=/opt/turnout/bin:$PATH
USER 10001
# Holds the SQLite file, unless TURNOUT_DATABASE_URL names a database.
WORKDIR /data
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["turnout"]
CMD ["serve", "--host", "0.0.0.0"]
