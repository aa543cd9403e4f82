"""The Celery app, for `REDIS_URL`. Beat schedules each job; the web server sends no tasks."""

import os

from celery import Celery
from django.conf import settings
from django.db import InterfaceError, OperationalError

from candil.work import JOBS

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "candil.settings")

app = Celery("candil")
app.conf.update(
    broker_url=settings.REDIS_URL.replace("unix://", "redis+socket://", 1),
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    task_ignore_result=True,
    worker_prefetch_multiplier=1,
    worker_hijack_root_logger=False,
    worker_enable_remote_control=True,
    worker_cancel_long_running_tasks_on_connection_loss=False,
    beat_scheduler="celery.beat:Scheduler",  # in memory: there is nothing to remember
    beat_schedule={
        job.name: {
            "task": "candil.run",
            "args": [job.name],
            "schedule": job.seconds,
            "options": {"expires": max(job.seconds, 30)},  # or they pile up while workers are down
        }
        for job in JOBS
    },
)


@app.task(
    name="candil.run",
    autoretry_for=(OperationalError, InterfaceError),
    retry_backoff=True,
    max_retries=3,
)
def run(name: str) -> None:
    next(job for job in JOBS if job.name == name).run()
