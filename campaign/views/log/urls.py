from django.urls import URLPattern, path

from campaign.views.log import downloads, fairness_page, log_pages, mend_pages

in_campaign: list[URLPattern] = [
    path("pools/", log_pages.pools, name="pools"),
    path("log/", log_pages.listing, name="log"),
    path("log/<int:number>/", log_pages.entry, name="entry"),
    path("log/<int:number>/cards/", log_pages.line_cards, name="line_cards"),
    path("log/<int:number>/mend/", mend_pages.mend, name="mend"),
    path("log/open/", mend_pages.open_rolls, name="open_rolls"),
    path("log/rolls.jsonl", downloads.as_jsonl, name="log_jsonl"),
    path("log/rolls.csv", downloads.as_csv, name="log_csv"),
    path("log/fairness/", fairness_page.fairness, name="fairness"),
]
in_site: list[URLPattern] = []
