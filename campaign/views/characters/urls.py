from django.urls import URLPattern, path

from campaign.table.models.dossiers import Topic
from campaign.views.characters import (
    armoury,
    character_pages,
    dossiers,
    roster_import,
    sheet_editor,
)

in_campaign: list[URLPattern] = [
    path("armoury/", armoury.edit, name="armoury"),
    path("characters/", character_pages.cast, name="cast"),
    path("characters/new/", sheet_editor.create, name="new_character"),
    path("characters/roster/", roster_import.import_roster, name="roster"),
    path("characters/roster/template.xlsx", roster_import.xlsx_template, name="roster_xlsx"),
    path("characters/roster/template.csv", roster_import.csv_template, name="roster_csv"),
    path("characters/<uuid:character>/", character_pages.page, name="character"),
    path("characters/<uuid:character>/edit/", sheet_editor.edit, name="edit_character"),
    path("characters/<uuid:character>/wounds/", sheet_editor.wounds, name="wounds"),
    path("characters/<uuid:character>/order/", character_pages.gm_action, name="order"),
    path("characters/<uuid:character>/portrait/", dossiers.portrait, name="edit_portrait"),
    *(
        path(
            f"characters/<uuid:character>/{topic}/",
            dossiers.edit,
            {"topic": topic},
            name=f"edit_{topic}",
        )
        for topic in Topic
    ),
]
in_site: list[URLPattern] = []
