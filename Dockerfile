FROM python:3.11-slim AS build
WORKDIR /source
RUN python -m venv /opt/candil
COPY requirements.txt ./
RUN /opt/candil/bin/pip install --no-cache-dir --requirement requirements.txt
COPY . ./
RUN /opt/candil/bin/pip install --no-cache-dir --no-deps .

FROM python:3.11-slim
# A new volume takes its owner from the folder that it covers.
RUN useradd --uid 10001 --create-home candil && install -d -o candil -g candil -m 0700 /data
COPY --from=build /opt/candil /opt/candil
ENV PATH=/opt/candil/bin:$PATH CANDIL_DATA=/data PYTHONUNBUFFERED=1
USER 10001
WORKDIR /data
VOLUME /data
EXPOSE 8000
CMD ["candil", "serve", "--host", "0.0.0.0", "--port", "8000"]
