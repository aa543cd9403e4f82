from django.urls import URLPattern, path

from campaign.views import log, log_fairness, log_files, mending

in_campaign: list[URLPattern] = [
    path("pools/", log.pools, name="pools"),
    path("log/", log.listing, name="log"),
    path("log/<int:number>/", log.entry, name="entry"),
    path("log/<int:number>/mend/", mending.mend, name="mend"),
    path("log/open/", mending.open_rolls, name="open_rolls"),
    path("log/rolls.jsonl", log_files.as_jsonl, name="log_jsonl"),
    path("log/rolls.csv", log_files.as_csv, name="log_csv"),
    path("log/fairness/", log_fairness.fairness, name="fairness"),
]

in_site: list[URLPattern] = []
