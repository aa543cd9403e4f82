"""The log's downloads, streamed."""

from collections.abc import Iterator

from django.http import HttpRequest, StreamingHttpResponse
from django.utils.http import content_disposition_header

from campaign.ledger.download import json_lines
from campaign.table.models import Viewer
from campaign.views.http.access import for_campaign
from campaign.views.http.streaming import localised
from campaign.views.log.csv_rows import csv_lines


def _file(
    viewer: Viewer, lines: Iterator[str], suffix: str, media_type: str
) -> StreamingHttpResponse:
    name = f"{viewer.campaign.slug}-rolls{'-gm-only' if viewer.is_gm else ''}.{suffix}"
    response = StreamingHttpResponse(localised(lines), content_type=f"{media_type}; charset=utf-8")
    response["Content-Disposition"] = content_disposition_header(True, name) or ""
    return response


@for_campaign("readers")
def as_jsonl(request: HttpRequest, viewer: Viewer) -> StreamingHttpResponse:
    return _file(viewer, json_lines(viewer), "jsonl", "application/x-ndjson")


@for_campaign("readers")
def as_csv(request: HttpRequest, viewer: Viewer) -> StreamingHttpResponse:
    return _file(viewer, csv_lines(viewer), "csv", "text/csv")
