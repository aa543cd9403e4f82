from django.urls import URLPattern, path

from campaign.views.composer import (
    autosave,
    draft_list,
    formatting_help,
    lookups,
    questions,
    quotes,
    submit,
)

in_campaign: list[URLPattern] = [
    path("scenes/<uuid:scene>/declare/<uuid:character>/", submit.declare, name="declare"),
    path("questions/<uuid:question>/", questions.answer, name="answer_question"),
    path("posts/<uuid:post>/edit/", submit.edit, name="edit_post"),
    path("posts/<uuid:post>/quote/", quotes.quote, name="quote"),
    path("scenes/<uuid:scene>/draft/", autosave.save, name="save_draft"),
    path("scenes/<uuid:scene>/turn/", lookups.turn, name="composer_turn"),
    path("writing/names/", lookups.names, name="mention_names"),
    path("writing/sheet/", lookups.sheet, name="speaker_sheet"),
]
in_site: list[URLPattern] = [
    path("formatting/", formatting_help.formatting, name="formatting"),
    path("drafts/", draft_list.listing, name="drafts"),
    path("drafts/text/", autosave.save_text, name="save_text_draft"),
    path("drafts/owner/", autosave.owner, name="draft_owner"),
]
